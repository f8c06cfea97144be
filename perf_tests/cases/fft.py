from typing import Any

from harness.case import Case, Input, Sizes


def cases(xp: Any, s: Sizes) -> dict[str, Case]:
    def signal(*shape: int) -> Input:
        return Input(*shape, dtype="complex64")

    e = s.extent
    side, edge = e(2048, 4096), e(128, 256)
    z = signal(side, side)
    return {
        "fft2": Case(lambda z: xp.fft.fft2(z), z),
        "fft2_fortran": Case(lambda z: xp.fft.fft2(z.T), z),
        "fft_rows": Case(lambda z: xp.fft.fft(z), z),
        "fft_columns": Case(lambda z: xp.fft.fft(z, None, 0), z),
        "fft_long": Case(lambda z: xp.fft.fft(z), signal(side * side)),
        "fft3": Case(lambda z: xp.fft.fftn(z), signal(edge, edge, edge)),
        "rfft2": Case(lambda x: xp.fft.rfft2(x), Input(side, side)),
        "fft_1k": Case(lambda z: xp.fft.fft(z), signal(e(1000))),
        "fft2_64": Case(lambda z: xp.fft.fft2(z), signal(e(64), e(64))),
        "fft2_shift": Case(lambda z: xp.fft.fftshift(xp.fft.fft2(z)), z),
        "ifft2_shift": Case(lambda z: xp.fft.ifft2(xp.fft.ifftshift(z)), z),
    }
