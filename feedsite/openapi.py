"""The parts of the OpenAPI document that belong to no one call. Django's settings import this."""

_INTRODUCTION = """
Publish, follow and read home feeds, with a user token or the server key.

- Bodies are JSON of at most 256 KiB and 32 levels. Text may not hold a NUL or a lone surrogate.
- Errors are RFC 9457 problem details, with a stable `code`.
- A post that the viewer may not see is a 404, like one that does not exist.
- `PUT` and `DELETE` can be repeated safely. Times are RFC 3339 in UTC.
- A list goes on until its `next` is null. An empty query parameter counts as an absent one.
"""

_SCHEMES = {
    "userToken": {
        "type": "http",
        "scheme": "bearer",
        "bearerFormat": "JWT",
        "description": (
            "An HS256 JWT with `sub` (the account id), `iat` and `exp`, signed with "
            "`FEEDSITE_TOKEN_SECRET`. An optional `scope` narrows it to some of `read`, `engage` "
            "and `publish`. With `Feedsite-Account`, a group's admin acts as the group."
        ),
    },
    "serverKey": {
        "type": "http",
        "scheme": "bearer",
        "description": (
            "`FEEDSITE_SERVER_KEY`, for the app's backend. With `Feedsite-Account` it acts as that "
            "account. Alone, it reads past privacy settings, except in discovery."
        ),
    },
}

SETTINGS = {
    "TITLE": "feedsite",
    "DESCRIPTION": _INTRODUCTION.strip(),
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/v1",
    "COMPONENT_SPLIT_PATCH": False,
    "SORT_OPERATION_PARAMETERS": False,
    "POSTPROCESSING_HOOKS": ["core.http.document.finish"],
    "SERVE_INCLUDE_SCHEMA": False,
    "APPEND_COMPONENTS": {"securitySchemes": _SCHEMES},
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}
