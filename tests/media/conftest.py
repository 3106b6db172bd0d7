import pytest

from core.errors import Invalid
from posts.media import cleaning
from tests.media.backends import InBucket, OnDisk
from tests.media.s3_server import ACCESS_KEY, SECRET_KEY, running_s3


@pytest.fixture
def clean(tmp_path):
    """Give bytes to the cleaner, and get what it found and what it wrote."""

    def run(data):
        (tmp_path / "source").write_bytes(data)
        info = cleaning.clean(tmp_path / "source", tmp_path / "target", tmp_path / "preview")
        return info, (tmp_path / "target").read_bytes()

    return run


@pytest.fixture
def preview(clean, tmp_path):
    """Give bytes to the cleaner, and get the preview that it wrote."""

    def run(data):
        clean(data)
        return (tmp_path / "preview").read_bytes()

    return run


@pytest.fixture
def refusal(clean):
    """Give bytes to the cleaner, and get the code with which it refuses them."""

    def run(data):
        with pytest.raises(Invalid) as caught:
            clean(data)
        return caught.value.code

    return run


@pytest.fixture
def disk(app, settings, tmp_path):
    settings.FEEDSITE_DATA = tmp_path
    return OnDisk(settings)


@pytest.fixture(scope="session")
def s3_endpoint(tmp_path_factory):
    with running_s3(tmp_path_factory.mktemp("s3")) as endpoint:
        yield endpoint


@pytest.fixture
def s3_settings(settings, monkeypatch):
    """Set test keys, so that boto3 does not search for any, and use no proxy for loopback."""
    settings.FEEDSITE_S3_ACCESS_KEY, settings.FEEDSITE_S3_SECRET_KEY = ACCESS_KEY, SECRET_KEY
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("AWS_CONFIG_FILE", "/dev/null")
    monkeypatch.delenv("AWS_PROFILE", raising=False)
    monkeypatch.setenv("no_proxy", "*")
    return settings


@pytest.fixture
def bucket(app, s3_settings, s3_endpoint):
    return InBucket(s3_settings, s3_endpoint)


@pytest.fixture(params=["disk", pytest.param("bucket", marks=pytest.mark.slow)])
def backend(request):
    """Each kind of storage in turn."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def asha(app):
    return app.account("asha")
