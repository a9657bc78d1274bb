import gc

import pytest

from lab.base.garbage import seldom_collected


@pytest.mark.parametrize(("usual", "meanwhile"), [(700, 50_000), (0, 0), (90_000, 90_000)])
def test_the_threshold_is_only_ever_raised_and_is_put_back_after_an_interrupt(usual, meanwhile):
    before = gc.get_threshold()
    gc.set_threshold(usual)
    try:
        with pytest.raises(KeyboardInterrupt), seldom_collected():
            with seldom_collected():
                assert gc.get_threshold()[0] == meanwhile
            assert gc.get_threshold()[0] == meanwhile
            raise KeyboardInterrupt
        assert gc.get_threshold() == (usual, *before[1:])
    finally:
        gc.set_threshold(*before)
