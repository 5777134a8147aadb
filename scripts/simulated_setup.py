"""Training recordings as they would sound through a made-up microphone and room, in a poorer format, or in a child.

Names seed every draw, so that a rebuild hears the same sound.
"""

import io
import zlib

import av
import numpy as np
import parselmouth
from parselmouth.praat import call
from scipy.fft import next_fast_len
from scipy.ndimage import uniform_filter1d
from scipy.signal import resample_poly

from semo_av.arrays import FloatArray
from semo_av.media.audio import to_mono_16k
from semo_av.media.info import SAMPLE_RATE_HZ

VERSION = 3
"""Raise it when the sound changes: measurements kept on disk depend on it."""
_KNOTS_HZ = np.geomspace(60, 8000, 8)
_FORMATS = {(8000, False): 0.45, (11_025, False): 0.1, (8000, True): 0.1, (SAMPLE_RATE_HZ, True): 0.35}
"""By sample rate and whether it has only 8 bits, each format's share of the copies."""
_CODECS = (
    ("ogg", "libopus", 16_000, 12_000),
    ("mp3", "libmp3lame", 16_000, 24_000),
    ("adts", "aac", 16_000, 24_000),
    ("wav", "pcm_mulaw", 8000, 64_000),
    ("wav", "g726", 8000, 24_000),
)
"""Container, codec, sample rate and bit rate."""


def seeded(name: str) -> np.random.Generator:
    return np.random.default_rng(zlib.crc32(name.encode()))


def in_use(samples: FloatArray, other: FloatArray, setup: str, take: str) -> FloatArray:
    """A whole chain: perhaps ``other`` talking in the room, then the microphone, and perhaps processing and a codec."""
    talker, processed, encoded, _ = seeded("s" + setup).random(4)
    heard = rerecord(with_talker(samples, other, setup) if talker < 0.2 else samples, setup, take)
    heard = _levelled(heard, setup) if processed < 0.35 else heard
    return encode(heard, setup) if encoded < 0.4 else heard


def with_talker(samples: FloatArray, other: FloatArray, name: str) -> FloatArray:
    random = seeded("talker " + name)
    other = np.resize(np.roll(other, random.integers(len(other))), len(samples))
    return samples + other * samples.std() / other.std() * 10 ** (-random.uniform(12, 22) / 20)


def as_child(samples: FloatArray, usual_hz: float, person: str) -> FloatArray:
    """A higher and smaller voice. Pitch is scaled from the person's ``usual_hz``, so an emotion still raises it."""
    random = seeded("c" + person)
    pitch_ratio = random.uniform(230, 310) / usual_hz
    formant_ratio = random.uniform(1.1, 1.25) * (1.1 if usual_hz < 160 else 1)
    sound = parselmouth.Sound(samples.astype(float), SAMPLE_RATE_HZ)
    pitch = sound.to_pitch(0.01, 70, 600)
    median_hz = np.nan_to_num(call(pitch, "Get quantile", 0, 0, 0.5, "Hertz"))
    return call([sound, pitch], "Change gender", formant_ratio, median_hz * pitch_ratio, 1, 1).values[0]


def encode(samples: FloatArray, name: str) -> FloatArray:
    form, codec, rate_hz, bits_per_s = _CODECS[seeded("codec " + name).integers(len(_CODECS))]
    frame = av.AudioFrame.from_ndarray((0.7 * samples / np.abs(samples).max()).astype(np.float32)[None], "flt", "mono")
    frame.rate, file = SAMPLE_RATE_HZ, io.BytesIO()
    with av.open(file, "w", form) as container:
        quick = {"compression_level": "5", "aac_coder": "fast"}
        stream = container.add_stream(codec, rate_hz, quick, layout="mono", bit_rate=bits_per_s)
        container.mux([*stream.encode(frame), *stream.encode(None)])
    file.seek(0)
    with av.open(file) as container:
        resample = av.AudioResampler("flt", "mono", SAMPLE_RATE_HZ).resample
        return np.concatenate([block.to_ndarray()[0] for one in container.decode(audio=0) for block in resample(one)])


def _levelled(samples: FloatArray, setup: str) -> FloatArray:
    """Automatic gain, and in half of the set-ups a gate that mutes the pauses, as in a video call."""
    random = seeded("gain " + setup)
    power = uniform_filter1d(samples.astype(float) ** 2, int(random.uniform(0.03, 0.3) * SAMPLE_RATE_HZ))
    level = np.sqrt(power.clip(0)) / samples.std() + 1e-4
    gain = np.maximum(level, 0.3) ** -random.uniform(0, 0.6)
    if random.random() < 0.5:
        gain *= np.minimum(level / 0.15, 1) ** 2
    return (samples * gain).astype(np.float32)


def resave(samples: FloatArray, take: str) -> FloatArray:
    """The name ``take`` decides the format and, for 8 bits, how far the peak is under full scale."""
    random = seeded(take)
    rate_hz, is_coarse = list(_FORMATS)[random.choice(len(_FORMATS), p=list(_FORMATS.values()))]
    saved = resample_poly(samples, rate_hz, SAMPLE_RATE_HZ)
    if is_coarse:
        step = (np.abs(saved).max() + 1e-9) / 128 * 10 ** (random.uniform(0, 14) / 20)
        # Some programs round to the nearest step, and others downward.
        saved = np.floor(saved / step + random.choice([0, 0.5])) * step
    return to_mono_16k(saved, rate_hz)


def rerecord(samples: FloatArray, setup: str, take: str) -> FloatArray:
    """The name ``setup`` decides the microphone, room and noise; ``take`` only varies the noise's waveform."""
    random = seeded(setup)
    size = next_fast_len(len(samples) + SAMPLE_RATE_HZ, real=True)
    hz = np.fft.rfftfreq(size, 1 / SAMPLE_RATE_HZ).clip(20)
    microphone, room = _microphone(hz, random), np.fft.rfft(_room(random), size)
    heard = np.fft.irfft(np.fft.rfft(samples, size) * microphone * room, size)[: len(samples)]
    white = seeded(take).normal(size=size)
    # A telephone line carries no noise above its band either.
    carried = hz < 4000 if microphone[-1] < 1e-3 else 1
    noise = np.fft.irfft(np.fft.rfft(white) * carried * hz ** -random.choice([0, 0.5, 1]), size)[: len(samples)]
    # The noise follows each take's level, so it hides how loud the take was, as a recorder's automatic gain does.
    return (heard + noise * heard.std() / noise.std() * 10 ** (-random.uniform(10, 35) / 20)).astype(np.float32)


def _microphone(hz: FloatArray, random: np.random.Generator) -> FloatArray:
    colour_db = random.normal(0, 3, len(_KNOTS_HZ)) + random.normal(0, 4) * np.linspace(-1, 1, len(_KNOTS_HZ))
    is_telephone = random.random() < 0.2
    low_hz, high_hz = (random.uniform(50, 300), 3700) if is_telephone else (random.uniform(30, 160), 20_000)
    band = 1 / np.sqrt((1 + (low_hz / hz) ** 4) * (1 + (hz / high_hz) ** 60))
    return band * 10 ** (np.interp(np.log(hz), np.log(_KNOTS_HZ), colour_db) / 20)


def _room(random: np.random.Generator) -> FloatArray:
    """The direct sound, then echoes that fall by 60 dB within 0.15 to 0.7 s."""
    time_s = np.arange(SAMPLE_RATE_HZ) / SAMPLE_RATE_HZ
    echoes = random.normal(size=len(time_s)) * 10 ** (-3 * time_s / random.uniform(0.15, 0.7)) * (time_s > 0.003)
    response = echoes / np.linalg.norm(echoes) * 10 ** (-random.uniform(0, 20) / 20)
    response[0] = 1
    return response
