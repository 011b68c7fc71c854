from collections.abc import Sequence
from typing import SupportsIndex, final

VERSION: str

@final
class Kernel:
    def __call__(
        self,
        global_size: Sequence[SupportsIndex],
        local_size: Sequence[SupportsIndex] | None,
        /,
        *arguments: object,
        global_offset: Sequence[SupportsIndex] | None = None,
        threads: int | None = None,
    ) -> None: ...

def load(path: bytes, program: object, /) -> dict[str, Kernel]: ...
def view(array: object, /) -> tuple[memoryview, str]: ...
