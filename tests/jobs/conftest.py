# SPDX-License-Identifier: GPL-2.0
import pytest

from project import FAST_BASES


@pytest.fixture(params=FAST_BASES)
def base(request):
    return request.param
