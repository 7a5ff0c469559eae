"""Tells outside code what happens: installed hooks, and the webhook."""
