"""Where the Whisper models run."""

import shutil


def find_gpu() -> str | None:
    """PyTorch's name for a CUDA GPU that it can use. Without NVIDIA's driver, PyTorch is not even imported."""
    if not shutil.which("nvidia-smi"):
        return None
    import torch

    # By default a GPU rounds a convolution's numbers to ten bits, and its results would stray from the processor's.
    torch.backends.cudnn.allow_tf32 = False
    return "cuda" if torch.cuda.is_available() else None
