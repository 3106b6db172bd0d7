"""The lists in Redis, their Lua scripts, and the copies of the delivery watermark."""
