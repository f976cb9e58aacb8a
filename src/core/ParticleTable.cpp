#include "lundframe/core/ParticleTable.h"

#include "kernels.h"

#include <cstdlib>
#include <utility>

namespace lundframe {
namespace {

int smallInteger(double value) { return std::abs(value) < 2e9 ? static_cast<int>(value) : 0; }

/// Turns |p| or q / |p| into pt, and θ into η.
void toColliderCoordinates(const ParticleTable& table, int size, double* pt, double* eta) {
  for (int i = 0; i < size; ++i) {
    if (table.q_over_p) pt[i] = 1 / std::abs(pt[i]);
    if (!table.theta) {
      pt[i] /= std::cosh(eta[i]);
      continue;
    }
    const double tangent = std::tan(eta[i] / 2);
    if (!table.pt) pt[i] *= 2 * tangent / (1 + tangent * tangent);
    eta[i] = -std::log(tangent);
  }
}

void readMomenta(const ParticleTable& table, Span<const int> rows, Particle* particles) {
  kernels::MomentumBatch batch;
  batch.size = rows.size();
  batch.cartesian = static_cast<bool>(table.px);
  batch.has_energy = static_cast<bool>(table.energy);
  batch.unit = table.unit;
  const Column& lastComponent = batch.has_energy ? table.energy : table.mass;
  constexpr int floatsInCacheLine = 16;
  for (int i = 0; i < rows.size(); i += floatsInCacheLine) // so that the columns' waits for memory overlap
    for (const Column* column :
         {&table.firstComponent(), &table.secondComponent(), &table.thirdComponent(), &lastComponent})
      column->prefetch(rows[i]);
  const auto load = [&](const Column& column, double missing, double* values) {
    // Kernels read whole vectors, so the lanes past the end hold harmless numbers.
    std::fill_n(values + batch.size, kernels::widestVector, 1.0);
    if (column) column.gather(rows.begin(), batch.size, values);
    else std::fill_n(values, batch.size, missing);
  };
  load(table.firstComponent(), 0, batch.components[0]);
  load(table.secondComponent(), 0, batch.components[1]);
  load(table.thirdComponent(), 0, batch.components[2]);
  if (table.p || table.q_over_p || table.theta)
    toColliderCoordinates(table, batch.size, batch.components[0], batch.components[1]);
  load(lastComponent, table.assumed_mass / table.unit, batch.components[3]);
  load(table.weight, 1, batch.weight);
  kernels::selected().convert(batch, particles);
}

/// The charge decides first, since no one table of ids holds for all layouts.
void identify(const ParticleTable& table, Span<const int> rows, Particle* particles) {
  double values[kernels::batchSize];
  const auto each = [&](const Column& column, auto update) {
    if (!column) return;
    column.gather(rows.begin(), rows.size(), values);
    for (int i = 0; i < rows.size(); ++i) update(particles[i], values[i]);
  };
  const Kind neutral = table.id || table.is_photon ? Kind::neutral_hadron : table.neutral_kind;
  const auto setCharge = [neutral](Particle& particle, int charge) {
    particle.charge = static_cast<std::int8_t>(std::clamp(charge, -127, 127));
    particle.kind = charge != 0 ? Kind::charged_hadron : neutral;
  };

  for (int i = 0; i < rows.size(); ++i) {
    particles[i].index = rows[i];
    setCharge(particles[i], table.assumed_charge);
  }
  each(table.q_over_p, [&](Particle& particle, double stored) { setCharge(particle, stored < 0 ? -1 : 1); });
  each(table.charge, [&](Particle& particle, double stored) {
    const double charge = stored / table.charge_unit;
    setCharge(particle, smallInteger(charge + std::copysign(0.9, charge))); // a quark's fraction counts as 1
  });
  each(table.id, [&](Particle& particle, double stored) {
    const int id = std::abs(smallInteger(stored));
    if (!table.charge && !table.q_over_p) setCharge(particle, chargeOfPdgId(smallInteger(stored)));
    bool photon = false;
    for (const int photonId : table.photon_ids) photon |= id == photonId;
    const bool charged = particle.charge != 0;
    particle.kind = (photon & !charged) ? Kind::photon : particle.kind;
    if (id < 11 || id > 16) return;
    if (charged && id == 11) particle.kind = Kind::electron;
    if (charged && id == 13) particle.kind = Kind::muon;
    if (!charged && id % 2 == 0) particle.kind = Kind::neutrino;
  });
  const auto flag = [&](const Column& column, Kind kind, bool charged) {
    each(column, [=](Particle& particle, double set) {
      if (set != 0 && (particle.charge != 0) == charged) particle.kind = kind;
    });
  };
  flag(table.is_photon, Kind::photon, false);
  flag(table.is_electron, Kind::electron, true);
  flag(table.is_muon, Kind::muon, true);
}

/// Reads those of `rows` that lie in one of several tables, and returns their number.
int readShare(const ParticleTable& table, int offset, Span<const int> rows, Particle* output) {
  Buffer<int> own(rows.size() + 1), positions(rows.size() + 1);
  int count = 0;
  for (int i = 0; i < rows.size(); ++i) {
    own[count] = std::max(rows[i], 0) - offset, positions[count] = i;
    count += (rows[i] >= offset) & (own[count] < table.size());
  }
  if (count == 0 || !table.isRectangular()) return 0;
  Buffer<Particle> particles(count);
  table.read({own.data(), count}, particles.data());
  for (int i = 0; i < count; ++i) (output[positions[i]] = particles[i]).index += offset;
  return count;
}

} // namespace

bool ParticleTable::isRectangular() const {
  for (const Column* column : {&secondComponent(), &thirdComponent(), &energy, &mass, &weight, &charge, &id, &is_photon,
                               &is_electron, &is_muon, &status, &is_pileup, &unique_id})
    if (*column && column->size() != size()) return false;
  return true;
}

bool ParticleTable::isPadding(int row) const {
  const double first = firstComponent()[row];
  if (std::isnan(first) || (!px && !q_over_p && first <= 0)) return true;
  // No real particle has one number, such as 0 or -999, for all of its components, or has no pt.
  const double second = secondComponent()[row];
  return first == second && (first == 0 || first == thirdComponent()[row]);
}

void ParticleTable::appendSelection(std::vector<char>& selected) const {
  const std::size_t first = selected.size();
  selected.resize(first + size(), 1);
  if (!isRectangular()) return; // its jets will be marked as broken
  const auto keepWhere = [&](const Column& column, double wanted) {
    std::size_t place = first;
    for (const double value : column.values()) selected[place++] &= value == wanted;
  };
  keepWhere(status, 1), keepWhere(is_pileup, 0);
}

void ParticleTable::read(Span<const int> rows, Particle* particles) const {
  for (int done = 0; done < rows.size(); done += kernels::batchSize) {
    const Span<const int> batch(rows.begin() + done, std::min(kernels::batchSize, rows.size() - done));
    readMomenta(*this, batch, particles + done);
    identify(*this, batch, particles + done);
  }
}

int totalSize(Span<const ParticleTable> tables) {
  int size = 0;
  for (const ParticleTable& table : tables) size += table.size();
  return size;
}

bool appendParticles(Span<const ParticleTable> tables, Span<const int> rows, Buffer<Particle>& particles) {
  particles.resize(particles.size() + rows.size());
  Particle* const output = particles.data() + particles.size() - rows.size();
  if (rows.empty()) return true;
  if (tables.size() == 1) {
    unsigned highest = 0; // a negative row is a large one
    for (const int row : rows) highest = std::max<unsigned>(highest, row);
    if (highest >= static_cast<unsigned>(tables[0].size()) || !tables[0].isRectangular()) return false;
    tables[0].read(rows, output);
    return true;
  }
  int offset = 0, found = 0;
  for (const ParticleTable& table : tables)
    found += readShare(table, std::exchange(offset, offset + table.size()), rows, output);
  return found == rows.size();
}

int chargeOfPdgId(int id) {
  const int code = std::abs(id);
  const int sign = id < 0 ? -1 : 1;
  if (code < 100) return code == 11 || code == 13 || code == 15 ? -sign : 0;
  if (code >= 1000000000) return sign * (code / 10000 % 1000); // a nucleus is 10LZZZAAAI
  const auto thirds = [](int quark) { return quark == 0 ? 0 : quark % 2 == 0 ? 2 : -1; };
  const int first = code / 1000 % 10, second = code / 100 % 10, third = code / 10 % 10;
  if (first != 0) return sign * (thirds(first) + thirds(second) + thirds(third)) / 3;
  return sign * std::abs(thirds(second) - thirds(third)) / 3; // of two charged mesons, the positive one is the particle
}

} // namespace lundframe
