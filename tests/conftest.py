"""Options shared by all tests."""


def pytest_addoption(parser):
    parser.addoption(
        "--update-fixed", action="store_true", help="rewrite fixtures/fixed/ for the selected tests"
    )
