"""What every HTTP call shares: middleware, the base view, JSON, errors and the OpenAPI document."""
