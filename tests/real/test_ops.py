"""What scanlint claims of each op in tests/real/ops/ is true of the real one."""

import pytest

from tests.real.agreement.compare import compare, report
from tests.real.agreement.programs import chains_of, samples_of
from tests.real.agreement.table import INSTALLS_OF, load_rows

pytestmark = pytest.mark.real

ROWS = load_rows()
# How many times as many programs a template gets when the first ones confirm nothing.
PERSISTENCE = 3
CHAINS_PER_SAMPLE = 10


@pytest.fixture
def count(request):
    return request.config.getoption("--op-samples")


@pytest.fixture
def seed(request):
    return request.config.getoption("--op-seed")


def verdicts_by_template(row, install, templates, count, seed):
    samples = [sample for template in templates for sample in samples_of(row, template, count, seed)]
    verdicts = list(compare(install, row.library, samples))
    return {template: verdicts[index * count :][:count] for index, template in enumerate(templates)}


def unconfirmed(verdicts):
    return [template for template, own in verdicts.items() if not any(each.confirmed for each in own)]


@pytest.mark.parametrize(("row", "install"), [(row, name) for row in ROWS for name in row.installs], ids=str)
def test_op_agrees(row, install, count, seed):
    verdicts = verdicts_by_template(row, install, row.templates, row.share(count), seed)
    verdicts |= verdicts_by_template(row, install, unconfirmed(verdicts), count * PERSISTENCE, seed)
    problems = [report([each for own in verdicts.values() for each in own])]
    for template in unconfirmed(verdicts):
        example = min(verdicts[template], key=lambda each: each.error is not None)
        problems.append(
            f"no claim was confirmed for {template}\n{example.text}# {example.error or 'it runs'}"
        )
    if any(problems):
        pytest.fail("\n\n".join(problems), pytrace=False)


@pytest.mark.parametrize(
    ("library", "install"), [(library, name) for library, names in INSTALLS_OF.items() for name in names]
)
def test_chains_of_ops_agree(library, install, count, seed):
    rows = [row for row in ROWS if row.library == library and install in row.installs]
    verdicts = list(compare(install, library, list(chains_of(rows, count * CHAINS_PER_SAMPLE, seed))))
    if problems := report(verdicts):
        pytest.fail(problems, pytrace=False)
    assert any(each.confirmed for each in verdicts)
