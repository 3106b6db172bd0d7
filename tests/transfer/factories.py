"""Factories that only the tests of import and export need."""

import factory
from factory.django import DjangoModelFactory

from core import ids
from posts.models import MediaFile, Upload
from social.models import Block, FollowRequest
from tests.factories import AccountFactory


class _EdgeFactory(DjangoModelFactory):
    account = factory.SubFactory(AccountFactory)
    target = factory.SubFactory(AccountFactory)
    since = factory.LazyFunction(ids.generate)


class BlockFactory(_EdgeFactory):
    class Meta:
        model = Block


class FollowRequestFactory(_EdgeFactory):
    class Meta:
        model = FollowRequest


class MediaFileFactory(DjangoModelFactory):
    class Meta:
        model = MediaFile

    key = factory.Sequence("media/{}.png".format)
    owner = factory.SubFactory(AccountFactory)
    content_type = "image/png"


class UploadFactory(DjangoModelFactory):
    class Meta:
        model = Upload

    id = factory.Sequence("upload{}".format)
    owner = factory.SubFactory(AccountFactory)
    size = 1
