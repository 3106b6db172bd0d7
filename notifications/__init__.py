"""The event log as the app's backend reads it, with the accounts to notify of each event."""
