#include "treeFeatures.h"

#include <tuple>

namespace lundframe {
namespace {

constexpr int harderLink = 2, softerLink = 3;
constexpr double lowestMass = 0.1; // in GeV; below it, a mass is mostly the rounding of the input

/// What the particles of a subjet add up to.
struct Content {
  Momentum tracks;
  double charged_pt, photon_pt, pt; // scalar sums
  int particles, charged, charge;

  Content operator+(const Content& other) const {
    return {tracks + other.tracks,       charged_pt + other.charged_pt, photon_pt + other.photon_pt, pt + other.pt,
            particles + other.particles, charged + other.charged,       charge + other.charge};
  }
};

Buffer<Content> contentsOf(Span<const Subjet> tree, Span<const Particle> particles) {
  Buffer<Content> contents;
  contents.reserve(tree.size());
  for (const Subjet& subjet : tree) {
    if (!subjet.isParticle()) {
      contents.push_back(contents[subjet.harder] + contents[subjet.softer]);
      continue;
    }
    const Particle& particle = particles[subjet.softer];
    const bool charged = particle.charge != 0, photon = particle.kind == Kind::photon;
    contents.push_back(
        {subjet * charged, subjet.pt * charged, subjet.pt * photon, subjet.pt, 1, charged, particle.charge});
  }
  return contents;
}

/// The columns of a prong.
using Summary = std::array<float, 7>;

Summary summaryOf(const Subjet& subjet, const Content& content) {
  const auto share = [&](double pt) { return static_cast<float>(pt / content.pt); };
  return {boundedLog(subjet.mass(), lowestMass),
          boundedLog(content.particles),
          boundedLog(content.charged + 1),
          static_cast<float>(std::abs(content.charge)),
          share(content.charged_pt),
          share(content.photon_pt),
          share(content.pt - content.charged_pt - content.photon_pt)};
}

/// The way from one subjet to another in rapidity and azimuth.
struct Offset {
  Offset(const Kinematics& from, const Kinematics& to)
      : y(to.rapidity - from.rapidity), phi(deltaPhi(to.phi, from.phi)),
        length(std::max(std::sqrt(y * y + phi * phi), 1e-12)) {}

  double y, phi, length;
};

/// The mass that two prongs would have if each were massless and pointed where its tracks do.
double trackAxisMass(const Subjet& a, const Content& ofA, const Subjet& b, const Content& ofB) {
  const auto axis = [](const Subjet& prong, const Content& content) {
    const Momentum& p = content.charged > 0 ? content.tracks : prong;
    const double scale = prong.e / std::max(std::sqrt(p.pt2() + p.pz * p.pz), 1e-12);
    return std::array{p.px * scale, p.py * scale, p.pz * scale};
  };
  const auto u = axis(a, ofA), v = axis(b, ofB);
  return std::sqrt(std::max(2 * (a.e * b.e - u[0] * v[0] - u[1] * v[1] - u[2] * v[2]), 0.0));
}

/// Where a splitting is, seen from the leading one.
enum class Place { outside, leading, in_harder, in_softer };

struct Branch {
  int subjet, parent_row;
  Place place;
};

} // namespace

void appendTree(Span<const Subjet> tree, Span<const Particle> particles, Span<const Emission> primary,
                const LeadingRule& rule, Buffer<float>& nodes, Buffer<float>& links) {
  if (tree.size() < 2) return;
  const Buffer<Content> contents = contentsOf(tree, particles);

  const Emission* const chosen = rule.choose(primary);
  const Subjet& leading = tree[chosen ? chosen->subjet : tree.size() - 1];
  const Subjet &leadingA = tree[leading.harder], &leadingB = tree[leading.softer];
  const Offset dipole(leadingA, leadingB);
  const float leadingMass = boundedLog(leading.mass(), lowestMass), leadingAngle = boundedLog(dipole.length),
              leadingZ = boundedLog(leadingB.pt / (leadingA.pt + leadingB.pt));

  Buffer<Summary> summaries;
  summaries.reserve(tree.size());
  for (int subjet = 0; subjet < tree.size(); ++subjet) summaries.push_back(summaryOf(tree[subjet], contents[subjet]));

  const std::size_t firstNode = nodes.size();
  nodes.resize(firstNode + (particles.size() - 1) * nodeColumns);
  links.reserve(links.size() + (particles.size() - 1) * linkColumns);
  float* next = nodes.data() + firstNode;
  const auto add = [&](auto... values) { ((*next++ = static_cast<float>(values)), ...); };

  const std::size_t firstLink = links.size();
  int rows = 0;
  Buffer<Branch> planes{{tree.size() - 1, -1, Place::outside}};
  planes.reserve(particles.size());
  for (std::size_t plane = 0; plane < planes.size(); ++plane) {
    auto [first, parent, place] = planes[plane];
    int side = softerLink; // of the parent
    for (const int subjet : HarderProngs(tree, first)) {
      const Subjet &node = tree[subjet], &a = tree[node.harder], &b = tree[node.softer];
      const Offset offset(a, b);
      if (b.pt * offset.length < rule.kt_min) continue;
      if (&node == &leading) place = Place::leading;

      const Content& content = contents[subjet];
      const float logMass = summaries[subjet][0], logParticles = summaries[subjet][1];
      const double turn = offset.length * dipole.length;
      add(boundedLog(b.pt / (a.pt + b.pt)), boundedLog(offset.length), boundedLog(b.pt * offset.length),
          boundedLog(node.pt / tree[tree.size() - 1].pt), (offset.phi * dipole.phi + offset.y * dipole.y) / turn,
          (offset.y * dipole.phi - offset.phi * dipole.y) / turn, std::abs(offset.y) / offset.length);
      add(logMass,
          boundedLog(content.charged > 0 ? content.tracks.mass() * content.pt / content.charged_pt : 0, lowestMass),
          boundedLog(trackAxisMass(a, contents[node.harder], b, contents[node.softer]), lowestMass), leadingMass);
      add(leadingAngle, leadingZ, boundedLog(Offset(leadingA, b).length / dipole.length, 1e-2),
          boundedLog(Offset(leadingB, b).length / dipole.length, 1e-2), plane == 0, place == Place::leading,
          place == Place::in_harder, place == Place::in_softer);
      add(std::abs(content.charge), logParticles);
      for (const int prong : {node.harder, node.softer}) std::apply(add, summaries[prong]);

      const auto row = static_cast<float>(rows);
      for (const float link : {row, parent < 0 ? row : static_cast<float>(parent), row, row}) links.push_back(link);
      if (parent >= 0) links[firstLink + linkColumns * parent + side] = row;
      planes.push_back({node.softer, rows, place == Place::leading ? Place::in_softer : place});
      if (place == Place::leading) place = Place::in_harder;
      parent = rows++, side = harderLink;
    }
  }
  nodes.resize(firstNode + rows * nodeColumns);
}

} // namespace lundframe
