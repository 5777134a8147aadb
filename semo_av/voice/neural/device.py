"""Where the Whisper models run."""

import torch


def torch_device() -> str:
    """A CUDA GPU where PyTorch has one, and else the processor."""
    # By default a GPU rounds a convolution's numbers to ten bits, and its results would stray from the processor's.
    torch.backends.cudnn.allow_tf32 = False
    return "cuda" if torch.cuda.is_available() else "cpu"
