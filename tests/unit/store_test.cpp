#include <doctest/doctest.h>

#include "base/parallel.hpp"
#include "scratch.hpp"
#include "store/blob_store.hpp"
#include "store/sealed.hpp"
#include "store/shelf.hpp"
#include "store/snapshot.hpp"

namespace gk {
namespace {

Digest key(std::size_t number) { return digest(std::to_string(number)); }

std::string blob(std::size_t number, std::size_t size) {
  return std::to_string(number) + std::string(size, 'x');
}

// Every way to cut `bytes` short, and to flip a bit in one of them.
std::vector<std::string> damaged_forms(const std::string& bytes) {
  std::vector<std::string> forms;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    forms.push_back(bytes.substr(0, i));
    forms.emplace_back(bytes)[i] ^= static_cast<char>(1U << (i % 8));
  }
  return forms;
}

}  // namespace

TEST_CASE("blobs added from many threads are found again, aligned") {
  const Scratch scratch;
  BlobStore writer(scratch.folder());
  parallel_for(500, 1, [&](std::size_t i) { writer.add(key(i), blob(i, i)); });
  writer.flush();
  BlobStore reader(scratch.folder());
  for (const BlobStore* store : {&writer, &reader}) {
    for (std::size_t i = 0; i < 500; ++i) {
      const std::string_view found = store->find(key(i)).value_or("");
      REQUIRE(found == blob(i, i));
      REQUIRE(reinterpret_cast<std::uintptr_t>(found.data()) % 8 == 0);
    }
    CHECK_FALSE(store->find(key(500)));
  }
}

TEST_CASE("a small addition leaves the base pack alone") {
  const Scratch scratch;
  BlobStore(scratch.folder()).add(key(0), blob(0, 1'000'000));
  const auto base = file_status(scratch.path("base"));
  REQUIRE(base.has_value());
  BlobStore(scratch.folder()).add(key(1), "small");
  CHECK(file_status(scratch.path("base")) == base);
  const BlobStore store(scratch.folder());
  CHECK((store.find(key(0)) && store.find(key(1))));
}

TEST_CASE("a damaged pack gives the right blob or none, and heals") {
  const Scratch scratch;
  for (std::size_t i = 0; i < 3; ++i) BlobStore(scratch.folder()).add(key(i), blob(i, 9));
  for (const std::string& bytes : damaged_forms(read_file(scratch.path("recent")).value_or(""))) {
    scratch.write("recent", bytes);
    for (std::size_t i = 0; i < 3; ++i) {
      BlobStore store(scratch.folder());
      const auto found = store.find(key(i));
      REQUIRE((found ? *found : store.add(key(i), blob(i, 9))) == blob(i, 9));
      store.flush();
      REQUIRE(BlobStore(scratch.folder()).find(key(i)).has_value());
    }
  }
}

TEST_CASE("over a year the store keeps what is used, and stays bounded") {
  const Scratch scratch;
  BlobStore(scratch.folder(), 0).add(key(0), blob(0, 300'000));
  for (std::size_t day = 1; day < 365; ++day) {
    // One stage uses the old blob and adds nothing; the next adds, and knows nothing of that use.
    REQUIRE(BlobStore(scratch.folder(), day).find(key(0)).has_value());
    BlobStore(scratch.folder(), day).add(key(day), blob(day, 50'000));
  }
  CHECK_FALSE(BlobStore(scratch.folder(), 365).find(key(1)));
  CHECK(file_status(scratch.path("base")).value_or(FileStatus()).size < 3'000'000);
}

TEST_CASE("a damaged sealed file reads as absent") {
  const Scratch scratch;
  const std::string path = scratch.path("file");
  REQUIRE(write_sealed(path, "content"));
  CHECK(read_sealed(path) == "content");
  for (const std::string& bytes : damaged_forms(read_file(path).value_or(""))) {
    scratch.write("file", bytes);
    CHECK_FALSE(read_sealed(path));
  }
}

TEST_CASE("a shelf keeps only so many files, the latest among them") {
  const Scratch scratch;
  const Shelf shelf(scratch.folder(), 3);
  for (std::size_t i = 0; i < 10; ++i) {
    shelf.put(key(i), blob(i, 1));
    CHECK(shelf.get(key(i)) == blob(i, 1));
  }
  CHECK(list_folder(scratch.folder()).size() == 3);
}

TEST_CASE("a snapshot is sorted, leaves out what is gone, and is known by its contents") {
  const Scratch scratch;
  scratch.write("b", "1");
  scratch.write("a/c", "2");
  const Snapshot first = Snapshot::take(scratch.folder(), {"b", "gone", "a/c", "b", "a"}, {});
  REQUIRE(first.files().size() == 2);
  CHECK(first.files()[0].path == "a/c");
  CHECK(first.find("b")->content == digest("1"));
  CHECK(Snapshot::from_bytes(std::string(first.bytes())).value_or(Snapshot()).id() == first.id());
  scratch.write("b", "1");
  CHECK(Snapshot::take(scratch.folder(), {"a/c", "b"}, first).id() == first.id());
  scratch.write("b", "3");
  CHECK(Snapshot::take(scratch.folder(), {"a/c", "b"}, first).id() != first.id());
}

TEST_CASE("a stat is trusted only once the file system's clock has moved on") {
  const Scratch scratch;
  const std::int64_t before = now_ns();
  const Snapshot snapshot = Snapshot::take(scratch.folder(), {}, {});
  const auto changed_at = [](std::int64_t time) {
    return SnapshotFile{.status = {.changed = time}};
  };
  CHECK(snapshot.stat_vouches_for(changed_at(before - 5'000'000'000)));
  CHECK_FALSE(snapshot.stat_vouches_for(changed_at(now_ns() - 10'000'000)));
  CHECK_FALSE(snapshot.stat_vouches_for(changed_at(now_ns() / 1'000'000'000 * 1'000'000'000)));
}

}  // namespace gk
