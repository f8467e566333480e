"""Sounds made from shaped noise and decaying partials."""

import io
import wave

import numpy as np

RATE = 22050


def files():
    recipes = dict(swish=_swish, hit=_hit, block=_block, shot=_shot, step=_step, death=_death)
    return {name: _wav(recipe(np.random.RandomState(1))) for name, recipe in recipes.items()}


def _clock(seconds):
    return np.arange(round(seconds * RATE)) / RATE


def _noise(rng, time, centre, octaves=0.7):
    """Noise in a band around `centre` hertz."""
    frequencies = np.fft.rfftfreq(len(time), 1 / RATE).clip(1)
    band = np.exp(-0.5 * (np.log2(frequencies / centre) / octaves) ** 2)
    noise = np.fft.irfft(np.fft.rfft(rng.standard_normal(len(time))) * band, len(time))
    return noise / np.abs(noise).max()


def _thump(time, start, end, decay):
    """A tone that falls from `start` to `end` hertz as it dies away."""
    pitch = end + (start - end) * np.exp(-time / decay)
    return np.sin(2 * np.pi * np.cumsum(pitch) / RATE) * np.exp(-time / decay)


def _ringing(time, partials):
    return sum(
        level * np.sin(2 * np.pi * pitch * time) * np.exp(-time / decay) for pitch, level, decay in partials
    )


def _swish(rng):
    """Three bands swell in turn, so that the pitch rises and falls as the blade goes by."""
    time = _clock(0.34)
    bands = [(500, 0.09, 0.5), (1500, 0.14, 1.0), (700, 0.20, 0.5)]
    return sum(
        level * _noise(rng, time, pitch, 0.45) * np.exp(-(((time - peak) / 0.05) ** 2))
        for pitch, peak, level in bands
    )


def _hit(rng):
    time = _clock(0.3)
    crack = _noise(rng, time, 1800, 1.2) * np.exp(-time / 0.025)
    mail = _noise(rng, time, 5200, 0.3) * np.exp(-time / 0.07)
    return _thump(time, 210, 65, 0.06) + 0.9 * crack + 0.25 * mail


def _block(rng):
    time = _clock(0.6)
    partials = [(523, 0.6, 0.14), (1187, 0.5, 0.12), (1933, 0.4, 0.09), (2811, 0.3, 0.07), (4177, 0.2, 0.04)]
    return _ringing(time, partials) + _noise(rng, time, 3000, 1) * np.exp(-time / 0.012)


def _shot(rng):
    time = _clock(0.35)
    string = _ringing(
        time, [(147 * harmonic, 1 / harmonic, 0.09 / harmonic**0.5) for harmonic in range(1, 7)]
    )
    return string + 0.7 * _noise(rng, time, 2600) * np.exp(-time / 0.07)


def _step(rng):
    time = _clock(0.14)
    return 0.7 * _thump(time, 130, 60, 0.025) + 0.5 * _noise(rng, time, 1100, 1) * np.exp(-time / 0.03)


def _death(rng):
    """Armour that meets the ground in three clatters."""
    time, sound = _clock(0.8), 0
    for start, level in [(0, 0.6), (0.16, 1), (0.33, 0.35)]:
        since = (time - start).clip(0)
        clatter = _thump(since, 140, 45, 0.08) + 0.5 * _noise(rng, time, 3400, 0.6) * np.exp(-since / 0.05)
        sound = sound + level * clatter * (time >= start)
    return sound


def _wav(samples):
    count = np.arange(len(samples))
    samples = samples * np.minimum(1, np.minimum(count / 20, count[::-1] / 400))  # no click at either end
    stream = io.BytesIO()
    with wave.open(stream, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(np.round(samples / np.abs(samples).max() * 26000).astype("<i2").tobytes())
    return stream.getvalue()
