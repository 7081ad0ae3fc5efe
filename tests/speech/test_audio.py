import numpy as np
import pytest
import soundfile
from scipy.signal import resample_poly
from support.sounds import clip, silence

from ground3d.errors import InputError
from ground3d.speech.audio import SAMPLE_RATE, read_audio

SOFA = clip("sofa")


def correlation(samples):
    return np.corrcoef(samples[: len(SOFA)], SOFA[: len(samples)])[0, 1]


@pytest.mark.parametrize(
    ("rate", "gains", "kind", "subtype"),
    [
        (44_100, (1, 1), "WAV", "PCM_16"),
        (48_000, (1,), "WAV", "PCM_24"),
        (96_000, (1, 1), "WAVEX", "PCM_32"),
        (48_000, (0, 1), "WAV", "FLOAT"),
        (16_000, (32_768,), "WAV", "FLOAT"),
        (22_050, (1,), "WAV", "DOUBLE"),
        (16_000, (1,) * 6, "WAVEX", "PCM_16"),
        (22_050, (1,), "WAV", "PCM_U8"),
        (16_000, (1,), "WAV", "ULAW"),
        (44_100, (1,), "RF64", "PCM_16"),
        (44_100, (1,), "OGG", "VORBIS"),
        (44_100, (1,), "MP3", None),
    ],
)
def test_a_file_gives_the_same_sound_however_it_was_saved(tmp_path, rate, gains, kind, subtype):
    soundfile.write(tmp_path / "a", np.outer(resample_poly(SOFA, rate, SAMPLE_RATE), gains), rate, subtype, format=kind)
    samples = read_audio(tmp_path / "a", 60)
    assert samples.dtype == np.float32
    assert len(samples) == pytest.approx(len(SOFA), abs=2)
    assert correlation(samples) > 0.98
    assert 0.3 < np.abs(samples).max() <= 1


def test_a_recording_that_went_through_a_pipe_has_no_true_length(tmp_path):
    soundfile.write(path := tmp_path / "a.wav", SOFA, SAMPLE_RATE)
    content = path.read_bytes()
    path.write_bytes(content[:4] + b"\xff" * 4 + content[8:40] + b"\xff" * 4 + content[44:])
    assert correlation(read_audio(path, 60)) > 0.999


@pytest.mark.parametrize("kind", ["WAV", "RF64", "W64", "AIFF", "AU", "FLAC", "OGG", "MP3"])
def test_half_a_command_is_refused_in_any_format(tmp_path, kind):
    soundfile.write(path := tmp_path / "a", np.tile(SOFA, 3), SAMPLE_RATE, format=kind)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    with pytest.raises(InputError, match=r"cut short|lost sync"):
        read_audio(path, 60)


def test_bare_samples_are_refused(tmp_path):
    SOFA.tofile(tmp_path / "a.raw")
    with pytest.raises(InputError, match="no header"):
        read_audio(tmp_path / "a.raw", 60)


@pytest.mark.parametrize(
    ("samples", "kept", "cause"),
    [
        (SOFA, 20_000, "cut short"),
        (SOFA, 20, "can't be read as WAV"),
        (SOFA, 0, "is empty"),
        (silence(0), None, "no samples"),
        (silence(1) + np.nan, None, "NaN"),
        (silence(60.5), None, "lasts 60.5 s, and 'max_audio_seconds' is 60"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, samples, kept, cause):
    soundfile.write(path := tmp_path / "a.wav", samples, SAMPLE_RATE, "FLOAT")
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(InputError, match=f"a.wav: .*{cause}"):
        read_audio(path, 60)
