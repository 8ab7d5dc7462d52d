#!/usr/bin/env bats
# gk-audit: what is dead, what only looks dead, and how it is reported.
# shellcheck disable=SC2154 # bats sets stderr

load helpers

setup() {
  isolate
  write pyproject.toml '[tool.pytest.ini_options]' 'pythonpath = ["."]'
  write app/__init__.py </dev/null
}

# findings [ARGUMENT...]: "rule symbol" for each, in order, with commas between.
findings() {
  gerenuk audit --format json "$@" </dev/null | summarise
}

summarise() {
  jq -r '[.findings[] | "\(.rule) \(.symbol)"] | if . == [] then "none" else join(", ") end'
}

left_dead() { gk-diff --base HEAD | gk-symbols | gk-audit --format json | summarise; }

@test "unused, unreachable and test-only, each with the references that it rests on" {
  write app/core.py <<'END'
def live(): return _step()
def _step(): return helper()
def helper(): pass
def recursive(n): return n and recursive(n - 1)
def head(): return tail()
def tail(): pass
def ping(): return pong()
def pong(): return ping()
def probe(): return under_probe()
def under_probe(): pass
class Node:
    def copy(self) -> "Node": return Node()
END
  write main.py 'from app.core import live' 'live()'
  write tests/test_core.py 'from app.core import probe' 'def test_probe():' '    probe()'
  run -1 gerenuk audit --format json </dev/null
  assert_equal "$(jq -r '.findings[] | [.severity, .rule, .kind, .symbol, .line,
    (.references[] | "\(.how)@\(.file):\(.line)")] | join(" ")' <<<"$output")" "\
warn unused function app.core:recursive 4
warn unused function app.core:head 5
warn unreachable function app.core:tail 6 name@app/core.py:5
warn unreachable function app.core:ping 7 name@app/core.py:8
warn unreachable function app.core:pong 8 name@app/core.py:7
note test-only function app.core:probe 9 import@tests/test_core.py:1 name@tests/test_core.py:3
warn unused class app.core:Node 11"
}

@test "deleting what is warned of leaves the tests passing, and the audit clean" {
  write app/core.py 'def live(): return 1' 'def head(): return tail()' 'def tail(): pass' \
    'class Cart:' '    def total(self): return live()' '    def old(self): return head()'
  write main.py 'from app.core import Cart' 'def show(cart): return cart.total()' 'show(Cart())'
  write tests/test_main.py 'def test_main():' '    import main'
  script=$(gk-audit --format json . | jq -r '[.findings[].line | "\(.)d"] | join(";")')
  assert_equal "$script" '2d;3d;6d'
  sed "$script" app/core.py >pruned && mv pruned app/core.py
  pytest -q
  run -0 gk-audit .
  assert_equal "$output" 'No findings among 4 symbols in 4 files.'
}

@test "functions of one name are told apart, through aliases and stars" {
  write app/a.py 'def load(): pass' 'def save(): pass'
  write app/b.py '__all__ = ["other"]' 'def load(): pass' 'def save(): pass' 'def other(): pass'
  write main.py 'from app.a import *' 'from app.b import *' 'from app.b import save as keep' \
    'def run(load=load): return load(), keep()' 'run()'
  assert_equal "$(findings --public)" 'unused app.a:save, unused app.b:load, unused app.b:other'
}

@test "methods of one name are told apart by what made the object, or by where it can go" {
  write app/core.py <<'END'
class Service:
    def summary(self): pass
    def start(self): pass
    def stop(self): pass
class Report:
    def summary(self): pass
    def start(self): pass
    def stop(self): pass
class Local:
    def run(self): pass
    def render(self): pass
class Shown:
    def render(self): pass

shared = Service()

def main(view):
    service = Service()
    service.summary()
    Service().start()
    shared.stop()
    Local().run()
    return view.render(), Report(), Shown()

main(None)
END
  assert_equal "$(findings)" "unused app.core:Report.summary, unused app.core:Report.start, \
unused app.core:Report.stop, unused app.core:Local.render"
}

@test "an instance that gets away by any route may meet any use of a name" {
  write app/core.py <<'END'
import enum

class Returned:
    def chain(self): return self
    def render(self): pass
class Passed:
    def begin(self): pass
    def render(self): pass
class Made:
    @classmethod
    def make(cls): return cls()
    def render(self): pass
class Injected:
    def render(self): pass
class Rebound:
    def render(self): pass
class First:
    def finish(self): pass
class Second:
    def finish(self): pass
class Colour(enum.Enum):
    RED = 1
    def render(self): pass
class Base:
    def begin(self): self.hook()
class Child(Base):
    def hook(self): pass

current = First()

def swap():
    global current
    current = Second()

def show(item: Injected):
    passed = Passed()
    passed.begin()
    show(passed)
    show(Returned().chain())
    show(Made.make())
    show(Colour.RED)
    Child().begin()
    other = Base()
    other = Rebound()
    swap()
    return item.render(), other, current.finish()

show(None)
END
  assert_equal "$(findings)" none
}

@test "a setter is no use of its property, and an abstract method goes before its overrides" {
  write app/core.py <<'END'
import abc
class Shape(abc.ABC):
    @abc.abstractmethod
    def area(self): pass
class Square(Shape):
    def area(self): pass
    @property
    def side(self): pass
    @side.setter
    def side(self, value): pass
print(Square())
END
  assert_equal "$(findings)" 'unused app.core:Shape.area, unused app.core:Square.side'
}

@test "dunders are skipped, and private names unless asked for" {
  write app/core.py 'def _hidden(): return shown()' 'def shown(): pass' \
    'def __getattr__(name): pass' 'class Box:' '    def __len__(self): return 0' \
    '    def _spare(self): pass' 'BOX = Box()'
  assert_equal "$(findings)" 'unreachable app.core:shown'
  assert_equal "$(findings --private)" \
    'unused app.core:_hidden, unreachable app.core:shown, unused app.core:Box._spare'
}

@test "what a library exports or documents is used, unless --public asks" {
  write app/__init__.py 'from app.core import Client' 'from app.starred import *'
  write app/core.py <<'END'
__all__ = ["listed"]
def listed(): pass
def documented(): pass
def spare(): pass
class Base:
    def inherited(self): pass
class Response:
    def json(self): pass
class Client(Base):
    def get(self): return Response()
END
  write app/starred.py 'def brought(): pass'
  write app/manual.py 'def described():' '    """In the manual."""' 'def bare(): pass'
  write docs/api.rst '.. autofunction:: documented' '.. automodule:: app.manual'
  write docs/conf.py 'import app'
  echo 'testpaths = ["docs"]' >>pyproject.toml
  write NOTES.md 'Remove spare and bare.'
  assert_equal "$(findings)" 'unused app.core:spare, unused app.manual:bare'
  assert_equal "$(findings --public | sed 's/ app\.[a-z]*:/ /g')" "unused listed, \
unused documented, unused spare, unreachable Base, unreachable Response, unused Client, \
unused described, unused bare, unused brought"
}

@test "a package exports what it imports on demand" {
  write app/__init__.py '__all__ = ["Client"]' 'def __getattr__(name): pass'
  write app/core.py 'class Client:' '    def get(self): pass' 'def spare(): pass'
  write app/stubbed/__init__.py 'import lazy_loader' 'lazy_loader.attach_stub(__name__, __file__)'
  write app/stubbed/__init__.pyi 'from .filters import blur'
  write app/stubbed/filters.py 'def blur(): pass'
  assert_equal "$(findings)" 'unused app.core:spare'
}

@test "a decorator that fills __all__ exports" {
  write app/core.py 'def export(function):' '    names = vars(module_of(function))' \
    '    names["__all__"] = [function.__name__]' '    return function' \
    '@export' 'def offered(): pass' 'def spare(): pass'
  assert_equal "$(findings)" 'unused app.core:spare'
}

@test "an object that is passed to outside code may have any method called" {
  write app/core.py 'from xml.etree.ElementTree import XMLParser' 'class Target:' \
    '    def start(self, tag, attributes): pass' 'XMLParser(target=Target())'
  assert_equal "$(findings)" none
}

@test "an import is no use, unless it is marked as a re-export" {
  write app/core.py 'def forgotten(): pass' 'def same(): pass' 'def marked(): pass' \
    'def fronted(): pass'
  write app/other.py 'from app.core import forgotten' 'from app.core import same as same' \
    'from app.core import marked  # noqa: F401' 'def _own(): pass'
  write app/api.py 'from app.core import fronted'
  run -1 gk-audit .
  assert_equal "${lines[0]}" \
    'app/core.py:1: warn: unused: function forgotten (only imported, at app/other.py:1)'
  assert_equal "${#lines[@]}" 2
}

@test "a star import from a package with no __init__.py uses nothing" {
  write app/plain/core.py 'def forgotten(): pass'
  write app/other.py 'from app.plain import *'
  assert_equal "$(findings)" 'unused app.plain.core:forgotten'
}

@test "what outside code calls is used" {
  printf '%s\n' '[project.scripts]' 'app = "app.core:main"' >>pyproject.toml
  write setup.py 'from setuptools import setup' 'setup(entry_points="""' '[console_scripts]' \
    'old = app.core:old_main' '""")'
  write app/core.py <<'END'
import atexit, functools, json, logging
import flask
from django.db import models

web = flask.Flask(__name__)
HANDLERS = {}

def register(function):
    HANDLERS[function.__name__] = function
    return function
def traced(function):
    return lambda: function()

def main(): return Encoder, Error, Stream()
def old_main(): pass
def pytest_configure(config): pass
@web.route("/")
def index(): pass
@web.get("/item")
def item(): pass
@atexit.register
def leave(): pass
@register
def handler(): pass
@traced
def only_wrapped(): pass
@functools.cache
def only_cached(): pass

class Encoder(json.JSONEncoder):
    def default(self, o): pass
class Error(ValueError):
    def spare(self): pass
class Stream:
    def write(self, text): pass
class Order(models.Model):
    class Meta: pass
    def clean(self): pass
class Plugin:
    def __init_subclass__(cls): HANDLERS[cls.__name__] = cls
class Csv(Plugin): pass
END
  write migrations/0001.py 'down_revision = None' 'def upgrade(): pass'
  write benchmarks/speed.py 'def time_main(): pass'
  write app/typing_plugin.py 'def plugin(version): pass'
  assert_equal "$(findings)" \
    'unused app.core:only_wrapped, unused app.core:only_cached, unused app.core:Error.spare'
}

@test "names in strings, templates and configuration are uses" {
  write app/core.py <<'END'
def by_path(): pass
def by_word(): pass
def by_config(): pass
def on_start(): pass
def spare(): pass
class Middleware:
    def process_view(self): pass
class Cart:
    def total(self): pass
    def visit_item(self): pass
    def spare(self): pass
class Shell:
    def run(self, command): getattr(self, command)()
    def anything(self): pass
def fire(event, cart):
    return globals()[f"on_{event}"](), getattr(cart, "visit_" + event)
fire("start", Cart())
Shell().run(input())
END
  write settings.py 'HOOKS = ["app.core.by_path", "app.core.Middleware"]' 'TASK = "by_word"'
  write app/templates/cart.html '{{ cart.total }}'
  write deploy.yml 'handler: app.core:by_config'
  assert_equal "$(findings)" 'unused app.core:spare, unused app.core:Cart.spare'
}

@test "what runs at import is not dead, though its owner is" {
  write app/core.py 'def default(): pass' 'def field(): pass' 'def spare(value=default()): pass' \
    'class Old:' '    size = field()'
  assert_equal "$(findings)" 'unused app.core:spare, unused app.core:Old'
}

@test "a fixture is unused when no test can request it" {
  write tests/conftest.py <<'END'
import pytest
@pytest.fixture
def direct(chained): pass
@pytest.fixture
def chained(): pass
@pytest.fixture(autouse=True)
def automatic(): pass
@pytest.fixture(name="alias")
def renamed(): pass
@pytest.fixture
def marked(): pass
@pytest.fixture
def by_value(): pass
@pytest.fixture
def shadowed(): pass
@pytest.fixture
def spare(under_spare): pass
@pytest.fixture
def under_spare(): pass
END
  write tests/test_a.py <<'END'
import pytest
@pytest.fixture
def shadowed(): pass
@pytest.mark.usefixtures("marked")
def test_a(direct, alias, shadowed, tmp_path): pass
@pytest.mark.parametrize("name", ["by_value"])
def test_b(request, name): request.getfixturevalue(name)
END
  write tests/other/conftest.py 'import pytest' '@pytest.fixture' 'def direct(): pass'
  assert_equal "$(findings | sed 's/unused-fixture tests\.//g')" \
    'conftest:shadowed, conftest:spare, conftest:under_spare, other.conftest:direct'
  pytest -q
}

@test "a plugin's fixture may request ours, and a generated test any that its file spells" {
  write tests/web/test_web.py 'import pytest' '@pytest.fixture' 'def app(): pass' \
    'def test_page(client): pass'
  write tests/test_made.py <<'END'
import pytest
@pytest.fixture
def wanted(): pass
@pytest.fixture
def spare(): pass
def make():
    def check(wanted): pass
    return check
test_made = make()
END
  assert_equal "$(findings)" 'unused-fixture tests.test_made:spare'
}

@test "test code is judged from the root and by pytest's configuration" {
  git init -q
  mkdir -p tests/project && cd tests/project
  write pyproject.toml '[tool.pytest.ini_options]' 'testpaths = ["checks"]' \
    'python_files = ["check_*.py"]'
  write core.py 'def live(): pass' 'def checked(): pass' 'def helped(): pass' 'def spare(): pass'
  write main.py 'import core' 'core.live()'
  write checks/check_core.py 'import core' 'def test_it(): core.checked()'
  write checks/support.py 'import core' 'def make(): core.helped()'
  expected='test-only core:checked, test-only core:helped, unused core:spare'
  assert_equal "$(findings)" "$expected"
  cd ../..
  assert_equal "$(findings tests/project)" "$expected"
}

@test "a comment or a setting silences a symbol, and keeps what it uses" {
  printf '%s\n' '[tool.gerenuk]' 'audit-ignore = ["*:legacy_*", "Box.sp*", "app/vendor"]' \
    >>pyproject.toml
  write app/core.py 'def kept():  # gerenuk: ignore' '    return helper()' 'def helper(): pass' \
    'def legacy_load(): pass' 'class Box:' '    def spare(self): pass' 'def reported(): pass'
  write app/vendor/six.py 'def anything(): pass'
  assert_equal "$(findings)" 'unused app.core:reported'
}

@test "paths limit what is reported, not what counts as a use" {
  write app/a.py 'def used(): pass' 'def spare_a(): pass'
  write 'app/süb dir/b.py' 'def spare_b(): pass'
  write main.py 'from app.a import used' 'used()'
  assert_equal "$(findings app/a.py)" 'unused app.a:spare_a'
  assert_equal "$(findings 'app/süb dir' main.py)" 'unused app.süb dir.b:spare_b'
  project=$PWD
  cd app
  run -1 gk-audit a.py
  assert_equal "$output" \
    $'a.py:2: warn: unused: function spare_a\n1 warning and 0 notes among 2 symbols in 1 file.'
  cd /
  assert_equal "$(findings "$project/app/a.py")" 'unused app.a:spare_a'
}

@test "Python outside source-dirs, or that does not parse, still counts as a use" {
  printf '%s\n' '[tool.gerenuk]' 'source-dirs = ["app"]' >>pyproject.toml
  write app/core.py 'def for_script(): pass' 'def for_broken(): pass' 'def spare(): pass'
  write app/broken.py 'from app import core' 'def f(:' '    core.for_broken()'
  write tools/run.py 'from app import core' 'core.for_script()'
  run -1 gk-audit --format json .
  assert_equal "$(summarise <<<"$output")" 'unused app.core:spare'
  assert_equal "$(jq -r '.unaudited[].file' <<<"$output")" app/broken.py
  refused 'never closed' gk-audit app/broken.py
}

@test "a BOM and CRLF change nothing, nor does a saved report" {
  printf '\xef\xbb\xbfdef spare(): pass\r\ndef kept(): pass  # gerenuk: ignore\r\n' >app/core.py
  for format in json ndjson; do
    run -1 gk-audit --format "$format" .
    write "audit.$format" "$output"
  done
  assert_equal "$(fields finding '"\(.symbol) \(.line)"' <audit.ndjson)" 'app.core:spare 1'
  assert_equal "$(jq -r .type audit.ndjson | xargs)" 'begin finding end'
  assert_equal "$(findings)" 'unused app.core:spare'
}

@test "a stream gives what the change left dead, and not what was dead before" {
  write app/core.py 'def old(): pass' 'def called(): return below()' 'def below(): pass' \
    'def tested(): pass' 'def configured(): pass' 'def stays(): pass'
  write main.py 'from app import core' 'core.called()' 'core.tested()' 'core.stays()'
  write deploy.yml 'handler: app.core:configured'
  write tests/test_core.py 'import pytest' 'from app import core' '@pytest.fixture' \
    'def db(): pass' 'def test_db(db): pass' 'def test_it(): core.tested()'
  git init -q && commit
  assert_equal "$(left_dead)" none
  write main.py 'from app import core' 'core.stays()' 'def added(): pass'
  write deploy.yml 'handler: none'
  replace tests/test_core.py 'def test_db(db): pass' ''
  assert_equal "$(left_dead)" "unused app.core:called, unreachable app.core:below, \
test-only app.core:tested, unused app.core:configured, unused main:added, \
unused-fixture tests.test_core:db"
  git checkout -q . && rm main.py
  assert_contains "$(left_dead)" 'unused app.core:stays'
  run -1 gk-audit --format json <<<'{"type":"change","symbol":"app.core:old"}'
  assert_equal "$(summarise <<<"$output")" 'unused app.core:old'
  run -1 bash -c 'gk-diff --base HEAD | gk-symbols | gk-audit --format ndjson'
  assert_equal "$(jq -r .type <<<"$output" | uniq | xargs)" 'begin file change finding end'
}

@test "an empty input audits the project, and an empty project is clean" {
  write app/core.py 'def spare(): pass'
  assert_equal "$(true | gk-audit --format json | summarise)" 'unused app.core:spare'
  rm -r app
  run -0 gk-audit </dev/null
  assert_equal "$output" 'No findings among 0 symbols in 0 files.'
}

@test "an audit that cannot be completed exits 2" {
  write notes.txt hello
  refused "there is no file or folder 'nowhere'" gk-audit nowhere
  refused "'notes.txt' is not a Python file" gk-audit notes.txt
  refused "unknown option '--privte'" gk-audit --privte
  refused 'cannot tell what changed' bash -c 'gk-diff | gk-symbols | gk-audit'
  refused 'end' gk-audit <<<'{"type":"begin","version":"0.1.0"}'
  refused "no symbol 'app:nothing'" gk-audit <<<'{"type":"change","symbol":"app:nothing"}'
}
