"""The admin's own name and links."""

from django.contrib import admin

admin.site.site_header = admin.site.site_title = "feedsite"
admin.site.index_title = "Home"
admin.site.site_url = None
