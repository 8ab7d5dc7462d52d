from syrupy.extensions.json import JSONSnapshotExtension

from reports import summary


def test_summary(snapshot):
    assert summary([1, 2]) == snapshot(extension_class=JSONSnapshotExtension)
