"""Reads an audio file as the 16 kHz mono samples that the speech models take."""

import re
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ground3d.errors import InputError, MissingExtraError
from ground3d.io.files import reading

SAMPLE_RATE = 16_000
Samples: TypeAlias = NDArray[np.float32]  # one channel, at SAMPLE_RATE, from -1 to 1

_UNKNOWN_LENGTH = 0x7FFF0000  # a recorder that writes to a pipe puts this many bytes, or more, in the header
_MIN_FRACTION = 0.95  # of the samples that a header declares; an MP3's count may be an estimate


def import_for_speech(name: str) -> ModuleType:
    try:
        return import_module(name)
    except ImportError as error:
        raise MissingExtraError("Speech", "voice") from error


def read_audio(path: Path, max_seconds: float) -> Samples:
    """Return a file's samples. A file that is truncated, empty or over `max_seconds` raises InputError."""
    from scipy.signal import resample_poly  # slow to import

    soundfile = import_for_speech("soundfile")
    with reading(path) as file:
        try:
            with soundfile.SoundFile(file) as sound:
                rate, declared = sound.samplerate, sound.frames
                if (seconds := declared / rate) > max_seconds:
                    raise InputError(f"The audio lasts {seconds:.1f} s, and 'max_audio_seconds' is {max_seconds:g}.")
                samples = sound.read(dtype="float32", always_2d=True).mean(axis=1)
                if len(samples) < _MIN_FRACTION * declared or _is_truncated(sound.extra_info):
                    raise InputError("The file is cut short, and half a command may be another command.")
        except (soundfile.LibsndfileError, TypeError) as error:  # the second is for a name that ends in .raw
            cause = getattr(error, "error_string", "It has no header.")
            raise InputError(f"The file can't be read as WAV, FLAC, Ogg or MP3. {cause}") from None
        if not len(samples) or not np.isfinite(samples).all():
            raise InputError("The audio has no samples, or some are NaN or infinite.")
    # Floats are often saved on the scale of 16-bit integers.
    return np.asarray(resample_poly(samples / max(1, np.abs(samples).max()), SAMPLE_RATE, rate), np.float32)


def _is_truncated(log: str) -> bool:
    """Return whether libsndfile's log notes a truncated file. It reads what there is, and raises no error."""
    sizes = re.findall(r"^ *(?:data|SSND|Data Size|riff|Riff size) +: (\d+) \(should be (\d+)\)", log, re.MULTILINE)
    truncated_ogg = "lacks an end-of-stream bit" in log and "Junk after the last page" in log
    return truncated_ogg or any(int(actual) < int(declared) < _UNKNOWN_LENGTH for declared, actual in sizes)
