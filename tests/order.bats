#!/usr/bin/env bats
# The order of a run.
# shellcheck disable=SC2154,SC2317

load helpers
load running

setup() {
  layered_project
  rm tests/test_m.py
  replace tests/test_a.py 'def test_ten():' $'from pkg.low import two\ndef test_ten():\n    assert two()'
  commit
}

@test "foundations run first, also in a whole run, and a file keeps its order" {
  check() {
    launch 0 --all
    assert_equal "$order" 'test_one test_two test_ten'
    launch 0 --all -- -p xdist -n 1
    assert_equal "$order" 'test_one test_two test_ten'
    launch 0 --all --order=pytest
    assert_equal "$order" 'test_ten test_one test_two'
  }
  each_pytest check
}

@test "--dry-run -v shows the order and why" {
  run -0 gerenuk --all --dry-run -v
  [[ $output =~ 1\.\ tests/test_z.py.*reaches.*pkg.low.*2\.\ tests/test_a.py.*pkg.high ]]
}

@test "ordering plugins keep the last word" {
  replace tests/test_a.py 'def test_ten' $'import pytest\n@pytest.mark.order(0)\ndef test_ten'
  launch 0 --all -- -p pytest_order.plugin
  assert_equal "$order" 'test_ten test_one test_two'
  for seed in 1 2 3; do
    launch 0 --all --order=pytest -- -p pytest_randomly -p no:warnings --randomly-seed=$seed
    local plain=$order
    launch 0 --all -- -p pytest_randomly -p no:warnings --randomly-seed=$seed
    assert_equal "$order" "$plain"
  done
}

@test "a conftest that orders tests keeps the last word" {
  write tests/conftest.py 'import pytest' '@pytest.hookimpl(tryfirst=True)' \
    'def pytest_collection_modifyitems(items):' '    items.sort(key=lambda item: item.name, reverse=True)'
  launch 0 --all
  assert_equal "$order" 'test_two test_ten test_one'
}

@test "package and session fixtures are set up no more often than in a plain run" {
  write conftest.py 'import pytest' '@pytest.fixture(scope="session", params=[1, 2], autouse=False)' \
    'def backend(): print("UP backend")'
  write tests/left/__init__.py 'def setup_module(): print("UP left")'
  write tests/right/__init__.py ''
  write tests/right/conftest.py 'import pytest' '@pytest.fixture(scope="package", autouse=True)' \
    'def right(): print("UP right")'
  write tests/more/test_first.py 'def test_first(backend): pass'
  write tests/more/test_last.py 'from pkg.high import ten' 'def test_last(backend): assert ten()'
  for side in left right; do
    write tests/$side/test_base.py 'def test_base(): pass'
    write tests/$side/test_top.py 'from pkg.high import ten' 'from pkg.low import two' \
      'from pkg.other import word' 'def test_top(): assert ten() and two() and word()'
  done
  check() {
    launch 0 --all -- -s
    assert_equal "$(grep -o 'UP [a-z]*' <<<"$output" | sort | xargs)" 'UP backend UP backend UP left UP right'
  }
  each_pytest check
}

@test "in --changed, what failed last time runs first" {
  replace tests/test_a.py '== 10' '== 11'
  launch 1 --changed
  replace pkg/low.py 'return 2' 'return 1 + 1'
  launch 1 --changed
  assert_equal "$order" 'test_ten test_two'
}
