"""Sounds made from shaped noise and decaying partials."""

import io
import wave

import numpy as np

RATE = 22050


def files():
    recipes = dict(swish=_swish, hit=_hit, block=_block, shot=_shot, step=_step, death=_death)
    recipes |= dict(parry=_parry, cast=_cast, fire=_fire, frost=_frost, heal=_heal, slam=_slam)
    recipes |= dict(burning=_burning, poisoned=_poisoned, slowed=_slowed, stunned=_stunned)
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
        level * _noise(rng, time, pitch, 0.45) * _swell(time, peak, 0.05) for pitch, peak, level in bands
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


def _parry(rng):
    """Brighter and longer than a block, so that the ear can tell them apart."""
    time = _clock(0.9)
    partials = [(1568, 0.7, 0.26), (1577, 0.4, 0.3), (2349, 0.5, 0.2), (3951, 0.35, 0.14), (5920, 0.2, 0.08)]
    return _ringing(time, partials) + 0.9 * _noise(rng, time, 6000, 0.5) * np.exp(-time / 0.04)


def _cast(rng):
    time = _clock(0.45)
    rush = sum(
        _noise(rng, time, pitch, 0.5) * _swell(time, peak, 0.07)
        for pitch, peak in [(400, 0.07), (1100, 0.16)]
    )
    return rush + 0.25 * _glide(time, 300, 900) * _swell(time, 0.14, 0.1)


def _fire(rng):
    time = _clock(0.9)
    roar = _noise(rng, time, 380, 1.3) * np.exp(-time / 0.22)
    return 0.8 * _thump(time, 130, 40, 0.14) + 1.2 * roar + 0.3 * _crackle(rng, time) * np.exp(-time / 0.4)


def _frost(rng):
    """A hiss of wind, with splinters of ice in it."""
    time = _clock(0.85)
    splinters = _notes(time, zip(rng.uniform(0.05, 0.5, 14), rng.uniform(2500, 6500, 14), strict=True), 0.05)
    return _noise(rng, time, 4200, 0.7) * _swell(time, 0.2, 0.22) + 0.16 * splinters


def _heal(rng):
    """A rising major chord."""
    time = _clock(1.1)
    chord = _notes(time, [(0, 523), (0.09, 659), (0.18, 784), (0.27, 1047)], 0.26)
    return chord + 0.15 * _noise(rng, time, 7000, 0.3) * _swell(time, 0.35, 0.25)


def _slam(rng):
    time = _clock(1.1)
    rumble = _noise(rng, time, 110, 1) * np.exp(-time / 0.3)
    crack = _noise(rng, time, 1300, 1.3) * np.exp(-time / 0.04)
    return (
        _thump(time, 120, 34, 0.2)
        + 0.9 * rumble
        + 0.7 * crack
        + 0.15 * _crackle(rng, time) * _swell(time, 0.4, 0.25)
    )


def _burning(rng):
    time = _clock(0.8)
    return (0.6 * _noise(rng, time, 600, 1) + _crackle(rng, time)) * _swell(time, 0.25, 0.25)


def _poisoned(rng):
    """Bubbles, each rising in pitch as it bursts."""
    time, sound = _clock(0.7), 0
    for start, pitch in zip(np.linspace(0, 0.5, 7), rng.uniform(220, 520, 7), strict=True):
        since = (time - start).clip(0)
        sound = sound + np.sin(2 * np.pi * pitch * since * (1 + 9 * since)) * np.exp(-since / 0.035)
    return sound


def _slowed(rng):
    time = _clock(0.7)
    return (_glide(time, 620, 140) + 0.5 * _glide(time, 930, 210) + 0.2 * _noise(rng, time, 5000)) * np.exp(
        -time / 0.22
    )


def _stunned(rng):
    """Two notes that chase each other round the head."""
    time = _clock(0.8)
    notes = [(0.09 * turn, (1760, 1397)[turn % 2] * rng.uniform(0.99, 1.01)) for turn in range(6)]
    return _notes(time, notes, 0.08) * np.exp(-time / 0.4)


def _swell(time, peak, width):
    return np.exp(-(((time - peak) / width) ** 2))


def _glide(time, start, end):
    return np.sin(2 * np.pi * np.cumsum(np.geomspace(start, end, len(time))) / RATE)


def _notes(time, notes, decay):
    """Chimes, each given as its start and its pitch."""
    return sum(_ringing((time - start).clip(0), [(pitch, 1, decay)]) for start, pitch in notes)


def _crackle(rng, time):
    pops = np.convolve(rng.random_sample(len(time)) < 45 / RATE, np.exp(-np.arange(200) / 40), "same")
    return 2 * pops * _noise(rng, time, 3000, 1)


def _wav(samples):
    count = np.arange(len(samples))
    samples = samples * np.minimum(1, np.minimum(count / 20, count[::-1] / 400))  # no click at either end
    stream = io.BytesIO()
    with wave.open(stream, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(np.round(samples / np.abs(samples).max() * 26000).astype("<i2").tobytes())
    return stream.getvalue()
