// A checksum is the sum, modulo 2⁶⁴, of a one-to-one mix of each element with its position. So any
// change of one element shows, and any rank can add any part of an array in any order.
#pragma once

#include <limits>
#include <map>

#include "parallel/communicator.hpp"
#include "store/array.hpp"

namespace gramtile {

class Hdf5File;

/// Of what this rank has written to a result, taken from memory and not from the disk.
class Checksums {
 public:
  /// `first` is the position of the first of the `values` among the array's elements.
  void add(const std::string& array, Index first, const Elements& values);
  void set_attribute(const std::string& object, const std::string& name, const Elements& value);

  /// This rank's part of an array's.
  std::uint64_t& sum_of(const std::string& array, Element type);

  /// The text for the root attribute `checksums`, on rank 0, which has the `file`. Collective.
  std::string listing(const Communicator& comm, const Hdf5File* file);

 private:
  struct Sum {
    Element type;
    std::uint64_t value = 0;
  };

  std::map<std::string, Sum> sums_;  ///< An attribute is there as `object@name`.
};

/// For commands that only look at a result: they leave a larger matrix to `verify`.
inline constexpr Index kElementsCheckedInPassing = Index{1} << 26;

/// Refuses a result whose arrays or attributes are not as they were written, and returns the bytes
/// that it read. It passes over arrays of more than `most_elements`. Collective.
Index require_intact(const Communicator& comm, const Hdf5File& file,
                     Index most_elements = std::numeric_limits<Index>::max());

}  // namespace gramtile
