"""What `feedsite up --demo` adds: a generated community, a web client and a moderator."""
