# SPDX-License-Identifier: GPL-2.0
import pytest


@pytest.fixture(params=["6.12", "mainline"])
def base(request):
    return request.param
