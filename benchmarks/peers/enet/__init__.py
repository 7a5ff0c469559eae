"""ENet, the reliable UDP library in C, as a chat relay. It is a transport only."""
