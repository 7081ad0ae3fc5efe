"""A few spoken commands, and noise. The README beside the clips says how they were made."""

from pathlib import Path

import numpy as np

from ground3d.speech.audio import SAMPLE_RATE, read_audio

CLIPS = Path(__file__).parents[1] / "speech/clips"
MODEL = "openai/whisper-tiny"


def clip(name):
    return read_audio(CLIPS / f"{name}.flac", 60)


def silence(seconds):
    return np.zeros(int(seconds * SAMPLE_RATE), np.float32)


def noise(seconds):
    """Hiss, hum and knocks."""
    time = np.arange(int(seconds * SAMPLE_RATE)) / SAMPLE_RATE
    hiss = np.random.default_rng(0).normal(size=len(time))
    return (hiss * (0.03 + 0.2 * np.exp(-30 * (time % 0.6))) + 0.1 * np.sin(2 * np.pi * 100 * time)).astype(np.float32)
