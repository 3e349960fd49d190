#pragma once

#include <span>
#include <string>
#include <string_view>

#include "data/parsing/record_format.hpp"

namespace gramtile {

/// Turns molecules into graphs: sanitised, with all hydrogens implicit, and with an edge's label
/// its bond type. Stereochemistry and isotopes are left out.
class MoleculeReader {
 public:
  /// Refuses a property that `--atom-labels` does not have.
  explicit MoleculeReader(std::span<const std::string> atom_labels);

  /// Both throw `InvalidSample`.
  void read_smiles(std::string_view smiles, ParsedRecord& parsed) const;
  void read_mol_block(std::string_view block, ParsedRecord& parsed) const;

 private:
  Label mask_ = 0;  ///< The bits of a full atom label that were asked for.
};

/// Whether text is spelled as SMILES is, valid or not.
bool is_smiles_like(std::string_view text);

/// The atoms in a valid SMILES, and 0 for any other text.
Index smiles_atoms(std::string_view text);

/// A full atom label has a byte for each of these.
inline constexpr std::array<std::string_view, 5> kAtomProperties{"element", "charge", "hydrogens",
                                                                 "aromatic", "ring"};

}  // namespace gramtile
