"""Pictures and videos for tests, with private details wherever their formats can hold them."""

import struct
import zlib
from fractions import Fraction
from io import BytesIO

import av
import pillow_heif
from PIL import ExifTags, Image, ImageCms, PngImagePlugin

SECRET = b"12 Private Road"
XMP = b'<x:xmpmeta xmlns:x="adobe:ns:meta/">' + SECRET + b"</x:xmpmeta>"
PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
SVG = b'<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'
HTML = b"<!doctype html><script>alert(1)</script>"
# Clearing its 65,535 by 65,535 pixels afterwards takes 4 GB.
HUGE_GIF_FRAME = b"!\xf9\4\x08\0\0\0\0" + b",\0\0\0\0\xff\xff\xff\xff\0\2\2D\1\0;"
IMAGE_FORMATS = ["JPEG", "PNG", "WEBP", "GIF"]


def picture(mode="RGB", colour="blue"):
    """64 by 48, with a red corner that shows every rotation and flip."""
    image = Image.new("RGB", (64, 48), colour)
    image.paste("red", (0, 0, 32, 16))
    return image.convert(mode)


def encode(image, format_, **options):
    output = BytesIO()
    image.save(output, format_, **options)
    return output.getvalue()


def png(colour="blue"):
    return encode(picture(colour=colour), "PNG")


def exif(orientation=1):
    tags = Image.Exif()
    tags[ExifTags.Base.Orientation] = orientation
    tags[ExifTags.Base.Artist] = SECRET.decode()
    tags[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitude: (51.0, 30.0, 0.0)}
    return tags


def with_metadata(format_, image=None, *, orientation=1, **options):
    text = PngImagePlugin.PngInfo()
    text.add_text("Comment", SECRET.decode())
    text.add_itxt("Backend", SECRET.decode(), zip=True)
    text.add(b"prVt", SECRET, after_idat=True)
    private = {"exif": exif(orientation), "xmp": XMP, "comment": SECRET, "pnginfo": text}
    data = encode(image or picture(), format_, **(private | options))
    if format_ in ("JPEG", "MPO"):
        data = data[:-2] + jpeg_segment(0xFE, SECRET) + data[-2:]
    if format_ == "JPEG":
        data = data[:2] + jpeg_segment(0xED, b"Photoshop 3.0\0" + SECRET) + data[2:]
    if format_ == "GIF":
        data = data[:-1] + b"!\xff\x0bXMP DataXMP" + bytes([len(XMP)]) + XMP + b"\0;"
    return data + SECRET


def heic(image=None, *, orientation=1, **options):
    """With private details and a thumbnail. The container holds the orientation, as on a phone."""
    file, output = pillow_heif.from_pillow(image or picture()), BytesIO()
    file.info.update(exif=exif(orientation).tobytes(), xmp=XMP, thumbnails=[32])
    file.save(output, **{"quality": 90, "chroma": 444} | options)
    return output.getvalue()


def avif(image=None, **options):
    data = with_metadata("AVIF", image, quality=95, subsampling="4:4:4", **options)
    return data.removesuffix(SECRET)


def jpeg_segment(kind, content):
    return struct.pack(">BBH", 0xFF, kind, len(content) + 2) + content


def animation(format_, **options):
    frames = [picture("RGBA", colour) for colour in ("blue", "green", "yellow")]
    for index, frame in enumerate(frames):
        frame.paste((0, 0, 0, 0), (16 * index, 32, 16 * index + 16, 48))
    options |= {"save_all": True, "append_images": frames[1:], "lossless": True}
    if format_ == "GIF":
        options["disposal"] = 2
    return with_metadata(format_, frames[0], duration=[50, 120, 300], loop=3, **options)


def png_claiming(width, height):
    data = png()
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + zlib.crc32(header).to_bytes(4) + data[33:]


def gif_of_dots(side, frames):
    """A canvas of any size, on which each frame draws one pixel."""
    screen = struct.pack("<6sHHBBB", b"GIF89a", side, side, 0x80, 0, 0) + b"\0\0\0\xff\xff\xff"
    return screen + b",\0\0\0\0\1\0\1\0\0\2\2D\1\0" * frames + b";"


def mp4(
    path,
    *,
    codec="libx264",
    format_="mp4",
    sound="aac",
    sample_rate=8_000,
    rotation=0,
    mirrored=False,
    pixel_shape=1,
    tag=None,
    size=(64, 48),
    **options,
):
    """A second of video and sound, with a location, a time and a timecode track."""
    with av.open(path, "w", format=format_, container_options=options) as container:
        container.metadata.update(
            location="+51.5007-000.1246/",
            title=SECRET.decode(),
            creation_time="2020-02-02T02:02:02Z",
        )
        quiet = {"x265-params": "log-level=none"} if codec == "libx265" else {}
        video = container.add_stream(codec, rate=10, options=quiet)
        context = video.codec_context
        context.width, context.height = size
        context.pix_fmt, context.sample_aspect_ratio = "yuv420p", Fraction(pixel_shape)
        context.color_primaries = context.color_trc = context.colorspace = 1
        context.codec_tag = tag or context.codec_tag
        video.set_display_rotation(rotation, hflip=mirrored)
        video.metadata.update(handler_name=SECRET.decode(), timecode="01:02:03:04")
        sound = container.add_stream(sound, rate=sample_rate, layout="mono")
        for number in range(10):
            frame = av.VideoFrame.from_image(picture(colour=(0, 25 * number, 255)).resize(size))
            container.mux(video.encode(frame))
            silence = av.AudioFrame("s16", "mono", 800)
            silence.planes[0].update(bytes(silence.planes[0].buffer_size))
            silence.sample_rate, silence.pts = 8_000, 800 * number
            container.mux(sound.encode(silence))
        container.mux(video.encode() + sound.encode())
    return path.read_bytes()


def hdr_mov(path, *, grey):
    """Ten-bit HEVC in HLG, as an iPhone records it. `grey` is a share of the highest signal."""
    with av.open(path, "w", format="mov") as container:
        options = {"x265-params": "log-level=none"}
        video = container.add_stream("libx265", rate=10, options=options, width=64, height=48)
        context = video.codec_context
        context.pix_fmt, context.codec_tag = "yuv420p10le", "hvc1"
        context.color_primaries, context.color_trc, context.colorspace = 9, 18, 9
        image = Image.new("RGB", (64, 48), (round(255 * grey),) * 3)
        container.mux(video.encode(av.VideoFrame.from_image(image)) + video.encode())
    return path.read_bytes()


def with_vorbis(path):
    """A WebM with private details in the comment header of its Vorbis sound."""
    with av.open(path, "w", format="webm") as container:
        video = container.add_stream("libvpx", rate=1, width=64, height=48)
        sound = container.add_stream("vorbis", rate=44_100, options={"strict": "experimental"})
        silence = av.AudioFrame("s16", "stereo", 44_100)
        silence.planes[0].update(bytes(silence.planes[0].buffer_size))
        silence.sample_rate, silence.pts = 44_100, 0
        container.mux(video.encode(av.VideoFrame.from_image(picture())) + video.encode())
        container.mux(sound.encode(silence) + sound.encode())
    output = BytesIO()
    with av.open(path) as source, av.open(output, "w", format="webm") as target:
        copies = [target.add_stream_from_template(one, opaque=True) for one in source.streams]
        headers = copies[1].codec_context.extradata
        comment = b"\3vorbis" + (300).to_bytes(4, "little") + SECRET.ljust(300) + b"\0\0\0\0\1"
        start = bytes([2, 30, 255, len(comment) - 255]) + headers[3:33]
        copies[1].codec_context.extradata = start + comment + headers[33 + headers[2] :]
        for packet in source.demux():
            if packet.size:
                packet.stream = copies[packet.stream_index]
                target.mux(packet)
    return output.getvalue()


def encoded(path, codec, *, frames=60, side=96, **options):
    """Moving pictures with no sound, from an encoder with these options."""
    with av.open(path, "w", format="mp4") as container:
        video = container.add_stream(codec, rate=10, options=options, width=side, height=side)
        for number in range(frames):
            image = picture().resize((side, side)).rotate(3 * number)
            container.mux(video.encode(av.VideoFrame.from_image(image)))
        container.mux(video.encode())
    return path.read_bytes()


def remuxed(video, *, from_keyframe=0, extradata=bytes, packets=bytes):
    """Copy a video's pictures from one keyframe on. The two functions edit its bytes."""
    output = BytesIO()
    with av.open(BytesIO(video)) as source, av.open(output, "w", format="mp4") as target:
        track = source.streams.video[0]
        copy = target.add_stream_from_template(track, opaque=True)
        copy.codec_context.extradata = extradata(track.codec_context.extradata)
        every = [packet for packet in source.demux(track) if packet.size]
        start = [number for number, one in enumerate(every) if one.is_keyframe][from_keyframe]
        for old in every[start:]:
            new = av.Packet(packets(bytes(old)))
            new.pts, new.dts = old.pts - every[start].pts, old.dts - every[start].pts
            new.duration, new.time_base, new.stream = old.duration, old.time_base, copy
            new.is_keyframe = old.is_keyframe
            target.mux(new)
    return output.getvalue()


def joined(first, second):
    """Two videos of one second in one track, each with its own decoder configuration."""
    output = BytesIO()
    with av.open(output, "w", format="mp4") as target:
        sources = [av.open(BytesIO(video)) for video in (first, second)]
        copy = target.add_stream_from_template(sources[0].streams.video[0], opaque=True)
        for number, source in enumerate(sources):
            track = source.streams.video[0]
            packets = [packet for packet in source.demux(track) if packet.size]
            extradata = track.codec_context.extradata
            kind = av.packet.packet_sidedata_type_from_literal("new_extradata")
            side_data = av.packet.PacketSideData(kind, len(extradata))
            side_data.update(extradata)
            packets[0].set_sidedata(side_data)
            for packet in packets:
                packet.pts += number * track.time_base.denominator
                packet.dts += number * track.time_base.denominator
                packet.stream = copy
                target.mux(packet)
            source.close()
    return output.getvalue()


def box(kind, content):
    return (len(content) + 8).to_bytes(4) + kind + content


def referring_to(name, video):
    """Make a video's first track say that its samples are in another file."""
    data, path = bytearray(video), f"Disk:{name}".encode()
    path += bytes(len(path) % 2)
    alias = bytes(4 + 10) + b"\4Disk".ljust(28, b"\0") + bytes(12) + bytes(64 + 16)
    alias += struct.pack(">HH16xHH", 1, 1, 2, len(path)) + path + b"\xff\xff\0\0"
    entry, moov = box(b"alis", alias), data.rindex(b"moov")
    for parent in (b"moov", b"trak", b"mdia", b"minf", b"dinf", b"dref"):
        at = data.index(parent, moov) - 4
        data[at : at + 4] = (int.from_bytes(data[at : at + 4]) + len(entry) - 12).to_bytes(4)
    at = data.index(b"url ", moov) - 4
    data[at : at + 12] = entry
    return bytes(data)
