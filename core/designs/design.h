// What a design consists of. Sizing, building, health, the file format, `wilt measure`, the targets
// and the fuzzers know a design only through this.
//
// To add one, implement DesignSpec in a file of this folder, name it in `Design` (core/shape.h),
// and list it in list.cpp. A Bloom filter starts from BloomDesign, which does the sizing.
#pragma once

#include <stdexcept>
#include <vector>

#include "wilt/core/detail/storage.h"
#include "wilt/core/sizing.h"

namespace wilt::detail {

// The block that holds a key.
struct Placement {
  uint64_t block = 0;
  bool overflowed = false;  // it is not the key's first choice
};

// What the user has fixed. The design chooses the number of blocks, and the probes within a range.
struct SizeRequest {
  Shape smallest;  // valid, with one block
  DesignLimits::Range probes;
};

// How a build-once design is made.
class BuildSteps {
 public:
  // Drops repeats, and puts the rest in the order that build() wants.
  virtual void sort_distinct(std::vector<uint64_t>& hashes) const = 0;

  // Must store every hash, however many there are and whoever chose them. The result may have
  // more blocks than the shape, and another stash, and is otherwise of that shape.
  virtual Storage build(const Shape& shape, std::span<const uint64_t> hashes) const = 0;

 protected:
  ~BuildSteps() = default;
};

// Every shape that these calls are given is within the design's limits.
class DesignSpec {
 public:
  virtual std::string_view name() const = 0;
  virtual DesignLimits limits() const = 0;
  virtual bool has_blocks() const { return true; }

  // The blocks, the metadata and the stash together: a multiple of 8.
  virtual uint64_t bytes(const Shape& shape) const { return shape.array_bits() / 8; }

  // As in core/sizing.h, but for the chance that two keys share a hash, which the caller adds.
  virtual Shape shape_for_rate(const SizeRequest& request, double rate) const = 0;
  virtual Shape shape_for_bits(const SizeRequest& request, double bits_per_key) const = 0;
  virtual Cost cost_of_rate(const SizeRequest& request, double rate) const = 0;
  virtual double expected_rate(const Shape& shape) const = 0;

  // Up to this share of the rate, that chance is left out of sizing by rate.
  virtual double rate_tolerance() const { return 0; }

  // kernels-inl.h makes these from a small class. Lookups must not assume that the bytes are
  // aligned. A design that takes keys at any time must merge
  // by OR, and be empty when all its bits are clear.
  virtual Kernels kernels(const Shape& shape) const = 0;

  // The same answers and bits, by atomic reads and writes.
  virtual Kernels concurrent_kernels(const Shape&) const {
    throw std::invalid_argument(std::string(name()) + " cannot take keys from several threads");
  }

  // Null for a design that takes keys at any time.
  virtual const BuildSteps* build_steps() const { return nullptr; }

  // Throws LoadError if lookups could go astray in these bytes, which come from a file.
  virtual void check_loaded(const View&) const {}

  virtual Health health(const View& view, double false_alarm) const = 0;

  // For measuring: where the hash is, or where an insert would now put it; and the positions of
  // the bits that a lookup of it reads, metadata included.
  virtual Placement place(const View& view, uint64_t hash) const = 0;
  virtual std::vector<uint64_t> bits_read(const View& view, uint64_t hash) const = 0;

 protected:
  ~DesignSpec() = default;
};

// Throws std::invalid_argument for a value that names no design.
const DesignSpec& spec_of(Design design);

}  // namespace wilt::detail
