"""The generated community of `feedsite up --demo`."""
