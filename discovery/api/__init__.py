"""The calls that `FEEDSITE_DISCOVERY` turns on."""
