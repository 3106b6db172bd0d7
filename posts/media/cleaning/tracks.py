"""Copying one track of a video without the metadata inside its bitstream.

Cameras and encoders write times, locations and settings there: in the packets, and in the decoder
configuration (`avcC`, `hvcC` or `av1C`), which FFmpeg calls extradata.
"""

from io import BytesIO
from typing import Any

import av
from av.audio import AudioStream
from av.bitstream import BitStreamFilterContext
from av.container import OutputContainer
from av.packet import Packet, PacketSideData, packet_sidedata_type_from_literal
from av.stream import Stream

from posts.media.cleaning import sei, webm

_FILTERS = {
    # These two remove filler. They also rewrite the track as Annex B, which `sei` reads.
    "h264": "filter_units=remove_types=12",
    "hevc": "filter_units=remove_types=38",
    # Metadata and padding.
    "av1": "filter_units=remove_types=5|15",
}
"""The bitstream filter of each codec that needs one."""


def codec_of(track: Stream) -> str | None:
    return track.codec_context.codec.canonical_name if track.codec_context else None


def is_uncompressed(track: Stream) -> bool:
    return (codec_of(track) or "").startswith("pcm_")


class UncompressedSound:
    """Encodes PCM sound as AAC. Cameras and Live Photos store PCM, which browsers do not play."""

    def __init__(self, track: Any, output: OutputContainer) -> None:
        self._output = output
        layout = "mono" if track.channels == 1 else "stereo"
        self._copy = output.add_stream("aac", rate=48_000, layout=layout)

    def write(self, packet: "Packet[Any]") -> None:
        for frame in packet.decode():
            self._output.mux(self._copy.encode(frame))

    def finish(self) -> None:
        self._output.mux(self._copy.encode(None))


class TrackCopy:
    def __init__(self, track: Stream, output: OutputContainer) -> None:
        self._track, self._output, self._codec = track, output, codec_of(track) or ""
        self._description = _FILTERS.get(self._codec, "null")
        self._copy = output.add_stream_from_template(track, opaque=True)
        if "1" in (track.metadata.get("alpha_mode"), track.metadata.get("ALPHA_MODE")):
            self._copy.metadata["alpha_mode"] = "1"  # A transparent WebM.
        self._filter = BitStreamFilterContext(self._description, track, self._copy)
        self._second_pass = BitStreamFilterContext(self._description, self._copy)
        if isinstance(self._copy, AudioStream):
            # Let the muxer choose the tag. MP4 does not have some of QuickTime's.
            self._copy.codec_context.codec_tag = "\0" * 4
        if (context := self._copy.codec_context) and context.extradata:
            context.extradata = self._cleaned(context.extradata)

    def write(self, packet: "Packet[Any]") -> None:
        # A video that was joined from several parts has a configuration for each.
        if packet.has_sidedata("new_extradata"):
            self._replace_extradata(packet)
        for filtered in self._filter.filter(packet):
            for kept in self._without_sei(filtered):
                kept.stream = self._copy
                self._output.mux(kept)

    def finish(self) -> None:
        """The filters hold nothing back."""

    def _without_sei(self, packet: "Packet[Any]") -> "list[Packet[Any]]":
        if self._codec not in sei.SYNTAXES:
            return [packet]
        stripped = sei.strip(bytes(packet), sei.SYNTAXES[self._codec])
        # A new packet would lose this one's flags. So it is padded, and the filter cuts it to size.
        packet.update(stripped.ljust(packet.size, b"\0"))
        return self._second_pass.filter(packet) if stripped else []

    def _cleaned(self, extradata: bytes) -> bytes:
        """Clean extradata that is in the form which the filter gives it."""
        if self._codec in sei.SYNTAXES:
            return sei.strip(extradata, sei.SYNTAXES[self._codec])
        if self._codec == "av1":
            return b"".join(map(bytes, self._second_pass.filter(Packet(extradata))))
        if self._codec == "vorbis":
            return webm.without_vorbis_comments(extradata)
        return extradata

    def _replace_extradata(self, packet: "Packet[Any]") -> None:
        extradata = self._cleaned(self._filtered(bytes(packet.get_sidedata("new_extradata"))))
        kind = packet_sidedata_type_from_literal("new_extradata")
        side_data = PacketSideData(kind, len(extradata))  # type: ignore[call-arg]
        side_data.update(extradata)
        packet.set_sidedata(side_data)

    def _filtered(self, extradata: bytes) -> bytes:
        """A filter converts extradata only as it starts, and only that of a stream."""
        with av.open(BytesIO(), "w", format="null") as scratch:
            stream: Any = scratch.add_stream_from_template(self._track, opaque=True)
            stream.codec_context.extradata = extradata
            scratch.start_encoding()
            BitStreamFilterContext(self._description, stream, stream)
            return bytes(stream.codec_context.extradata)
