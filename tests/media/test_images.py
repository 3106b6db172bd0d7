from io import BytesIO

import pytest
from PIL import Image, ImageChops, ImageOps, ImageSequence, ImageStat, PngImagePlugin

from tests.media import samples
from tests.media.samples import IMAGE_FORMATS, PROFILE, SECRET, encode, picture, with_metadata


def opened(data):
    return Image.open(BytesIO(data))


def frames(data):
    return [
        (frame.convert("RGBA").tobytes(), frame.info.get("duration"))
        for frame in ImageSequence.Iterator(opened(data))
    ]


def assert_no_metadata(data):
    image = opened(data)
    image.load()
    assert SECRET not in data
    assert not image.getexif()
    assert not {"exif", "xmp", "comment", "photoshop", "mp", "Backend"} & image.info.keys()


@pytest.mark.parametrize("format_", IMAGE_FORMATS)
def test_a_picture_loses_its_metadata_and_keeps_every_pixel(clean, format_):
    original = with_metadata(format_)

    info, cleaned = clean(original)

    assert (info.content_type, info.width, info.height) == (Image.MIME[format_], 64, 48)
    assert_no_metadata(cleaned)
    assert frames(cleaned) == frames(original)


@pytest.mark.parametrize(
    ("format_", "mode", "options"),
    [
        ("JPEG", "CMYK", {}),
        ("JPEG", "RGB", {"progressive": True, "restart_marker_blocks": 1}),
        ("PNG", "P", {"transparency": 0}),
        ("PNG", "I;16", {}),
        ("WEBP", "RGBA", {"lossless": True}),
    ],
)
@pytest.mark.parametrize("orientation", [1, 6])
def test_every_way_to_store_colours_survives(clean, format_, mode, options, orientation):
    image = picture("L" if mode == "I;16" else mode).convert(mode)
    if mode == "RGBA":
        image.putalpha(128)
    original = with_metadata(
        format_, image, orientation=orientation, icc_profile=PROFILE, **options
    )

    _, cleaned = clean(original)

    assert opened(cleaned).info["icc_profile"] == PROFILE
    assert opened(cleaned).mode == mode
    assert_looks_like(cleaned, original)
    assert_no_metadata(cleaned)


def assert_looks_like(cleaned, original):
    shown, expected = opened(cleaned), ImageOps.exif_transpose(opened(original))
    assert shown.size == expected.size
    difference = ImageChops.difference(shown.convert("RGBA"), expected.convert("RGBA"))
    assert max(ImageStat.Stat(difference).mean) < 3


@pytest.mark.parametrize(
    ("format_", "orientation"), [*(("JPEG", n) for n in range(2, 9)), ("PNG", 8), ("WEBP", 6)]
)
def test_a_picture_keeps_its_orientation(clean, format_, orientation):
    original = with_metadata(format_, orientation=orientation)

    info, cleaned = clean(original)

    assert (info.width, info.height) == ((48, 64) if orientation > 4 else (64, 48))
    assert_looks_like(cleaned, original)
    assert_no_metadata(cleaned)


def test_a_rotated_png_keeps_its_gamma(clean):
    gamma = PngImagePlugin.PngInfo()
    gamma.add(b"gAMA", (50_000).to_bytes(4))

    _, cleaned = clean(with_metadata("PNG", orientation=6, pnginfo=gamma))

    assert opened(cleaned).info["gamma"] == 0.5


def test_unreadable_exif_is_dropped(clean):
    _, cleaned = clean(encode(picture(), "JPEG", exif=b"Exif\0\0" + SECRET))

    assert_no_metadata(cleaned)


def test_a_jpeg_loses_its_further_pictures(clean):
    original = with_metadata("MPO", save_all=True, append_images=[picture(colour="green")])

    info, cleaned = clean(original)

    assert info.content_type == "image/jpeg"
    assert cleaned.count(b"\xff\xd8") == 1
    assert_no_metadata(cleaned)


@pytest.mark.parametrize("format_", ["GIF", "PNG", "WEBP"])
def test_an_animation_keeps_its_frames_timing_and_transparency(clean, format_):
    original = samples.animation(format_)

    _, cleaned = clean(original)

    assert [duration for _, duration in frames(cleaned)] == [50, 120, 300]
    assert frames(cleaned) == frames(original)
    assert opened(cleaned).info["loop"] == 3
    assert opened(cleaned).convert("RGBA").getpixel((0, 47))[3] == 0
    assert_no_metadata(cleaned)


@pytest.mark.parametrize("format_", ["PNG", "WEBP"])
def test_an_animation_is_rotated_in_every_frame(clean, format_):
    _, cleaned = clean(samples.animation(format_, orientation=6))

    upright = ImageSequence.all_frames(
        opened(samples.animation(format_)), lambda frame: frame.rotate(-90, expand=True)
    )
    assert frames(cleaned) == [(frame.tobytes(), frame.info["duration"]) for frame in upright]


@pytest.mark.parametrize(
    "data",
    [b"", samples.SVG, samples.HTML, encode(picture(), "TIFF"), b"\0\0\0\x18ftypcrx \0\0\0\0"],
    ids=["empty", "svg", "html", "tiff", "raw"],
)
def test_other_kinds_of_file_are_refused(refusal, data):
    assert refusal(data) == "media_type_unsupported"


@pytest.mark.parametrize("format_", IMAGE_FORMATS)
def test_a_damaged_picture_is_refused(refusal, format_):
    data = encode(Image.effect_noise((64, 48), 64), format_)

    assert refusal(data[: len(data) * 3 // 4]) == "media_corrupt"
    assert refusal(data[:12] + samples.HTML + data[-12:]) == "media_corrupt"


@pytest.mark.parametrize(
    "data",
    [
        samples.png_claiming(8_001, 8_000),
        samples.png_claiming(2**31 - 1, 2**31 - 1),
        samples.png_claiming(1, 40_000),
        samples.gif_of_dots(side=1, frames=1_001),
        samples.gif_of_dots(side=2_000, frames=63),
        samples.gif_of_dots(side=1, frames=1)[:-1] + samples.HUGE_GIF_FRAME,
        samples.png() + bytes(20 * 2**20),
    ],
    ids=["pixels", "absurd", "side", "frames", "pixels of all frames", "later frame", "bytes"],
)
def test_a_decompression_bomb_is_refused(refusal, data):
    assert refusal(data) == "media_too_large"


def test_an_animation_may_reach_the_limit(clean):
    _, cleaned = clean(samples.gif_of_dots(side=1, frames=1_000))

    assert opened(cleaned).n_frames == 1_000


def test_a_gif_may_lack_its_trailer_but_no_more(clean, refusal):
    whole = samples.animation("GIF").removesuffix(samples.SECRET)
    _, cleaned = clean(whole)
    last_frame = cleaned.rindex(b"!\xf9\4") + 8

    assert clean(whole[:-1])[1] == clean(cleaned[:-1])[1] == cleaned
    for end in (-2, -10, last_frame):
        assert refusal(cleaned[:end]) == "media_corrupt"
