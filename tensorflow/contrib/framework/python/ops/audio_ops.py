"""WAV files, spectrograms and cepstral coefficients."""

from tensorflow.python.ops.gen_audio_ops import audio_spectrogram, decode_wav, encode_wav, mfcc

__all__ = ["audio_spectrogram", "decode_wav", "encode_wav", "mfcc"]
