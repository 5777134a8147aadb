import numpy as np
import pytest

from semo_av.media.probe import probe
from semo_av.media.video import read_frames
from tests.support.media import write_media


@pytest.mark.parametrize("transfer", [16, 18], ids=["PQ", "HLG"])
@pytest.mark.parametrize("pixels", ["yuv420p12le", "yuv444p12le", "gbrp12le"])
def test_twelve_bits_look_as_ten_do(pixels, transfer, tmp_path):
    images = [np.full((32, 32, 3), colour, np.uint8) for colour in ((140, 120, 105), (100, 85, 70), (60, 60, 60))]

    def colours(pix_fmt):
        video = {"codec": "ffv1", "pix_fmt": pix_fmt, "colorspace": 9 * ("yuv" in pix_fmt), "color_trc": transfer}
        frames = read_frames(probe(write_media(tmp_path / f"{pix_fmt}.mkv", images, video=video)))
        return [frame.rgb()[16, 16].astype(int) for frame in frames]

    # FFmpeg converts these itself and rounds down, which the steep curve magnifies. Unmapped, they differ by 35 to 111.
    np.testing.assert_allclose(colours(pixels), colours("yuv420p10le"), atol=8)
