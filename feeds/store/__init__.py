"""The lists in Redis, their Lua scripts, and the delivery watermark beside them."""
