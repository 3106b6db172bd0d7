"""`feedsite up`: a whole site on one machine, with private servers."""
