"""The LinBound protocol as bytes and types, shared by server and client. No I/O."""
