# scripts/regenerate writes this file from the algorithms' `describe`. Do not edit it.
# fmt: off
# ruff: noqa
"""The Lund jet plane for ROOT's RDataFrame, and for Awkward and NumPy arrays."""

from collections.abc import Sequence
from os import PathLike
from typing import Literal

from lundframe.chain.algorithm import Algorithm as _Algorithm
from lundframe.chain.component import Component as _Component
from lundframe.chain.axes import Axis as Axis
from lundframe.errors import ConfigurationError as ConfigurationError
from lundframe.chain.axes import Histogram as Histogram
from lundframe.chain.histograms import Histograms as Histograms
from lundframe.errors import InputError as InputError
from lundframe.job import Job as Job
from lundframe.errors import LundframeError as LundframeError
from lundframe.errors import OutputError as OutputError
from lundframe.chain.responses import Responses as Responses
from lundframe.run.samples import Sample as Sample
from lundframe.arrays.computing import compute as compute
from lundframe.arrays.computing import decluster as decluster
from lundframe.arrays.learning import feature_tables as feature_tables
from lundframe.chain.uncertainties import jet_uncertainty as jet_uncertainty
from lundframe.chain.algorithm import load_algorithm as load_algorithm
from lundframe.arrays.learning import lund_tree as lund_tree
from lundframe.files.reading import read as read
from lundframe.files.reading import read_metadata as read_metadata
from lundframe.chain.uncertainties import scale_factor_uncertainty as scale_factor_uncertainty

__version__: str

class Angularities(_Algorithm):
    """The generalised angularities (arXiv:1408.3122): a branch for each kappa with each beta, all about one axis.

    Args:
        jets: The jets, groomed or not.
        axis: The axis from which distances are measured: the sum of the constituents, the winner-take-all axis of Cambridge/Aachen, or that of anti-kt, as in CMS's measurement.
        kappa: The powers of z, a constituent's share of the scalar pt. It must be at least 0 and at most 10.
        beta: The powers of a constituent's distance from the axis. It must be at least 0 and at most 10.
        radius: The unit of distance, usually the jets' radius. It must be at least 0.001 and at most 100.
    """

    axis: Literal['e_scheme', 'winner_take_all', 'wta_antikt']
    """The axis from which distances are measured: the sum of the constituents, the winner-take-all axis of Cambridge/Aachen, or that of anti-kt, as in CMS's measurement."""
    kappa: Sequence[float] | float
    """The powers of z, a constituent's share of the scalar pt. It must be at least 0 and at most 10."""
    beta: Sequence[float] | float
    """The powers of a constituent's distance from the axis. It must be at least 0 and at most 10."""
    radius: float
    """The unit of distance, usually the jets' radius. It must be at least 0.001 and at most 100."""

    def __init__(self, name: str, jets: _Component | str, /, *,
        axis: Literal['e_scheme', 'winner_take_all', 'wta_antikt'] = 'winner_take_all',
        kappa: Sequence[float] | float = [1.0],
        beta: Sequence[float] | float = [0.5, 1.0, 2.0],
        radius: float = 1.0,
    ) -> None: ...

class AreaDeclusterer(_Algorithm):
    """Lists emissions with the areas of their prongs, and subtracts the background from both prongs at each declustering. A prong with no pt left makes no emission. Whatever follows LundDeclusterer can follow this.

    Args:
        jets: Jets from JetAreas.
        background: The event's BackgroundDensity.
        algorithm: The reclustering of each jet with its ghosts.
        subtract: Whether to subtract. If not, the emissions and the axes are LundDeclusterer's.
        planes: How deep to go: secondary adds the plane of each primary emission, and all gives the full tree.
        kt_min: Keep emissions with at least this kt. It must be at least 0 (GeV).
        delta_min: Keep emissions with at least this Δ. It must be at least 0.
        delta_max: Keep emissions with Δ up to this. It must be above 0.
        prongs: Whether to write both prongs' momenta and multiplicities.
    """

    algorithm: Literal['cambridge', 'kt', 'antikt']
    """The reclustering of each jet with its ghosts."""
    subtract: bool
    """Whether to subtract. If not, the emissions and the axes are LundDeclusterer's."""
    planes: Literal['primary', 'secondary', 'all']
    """How deep to go: secondary adds the plane of each primary emission, and all gives the full tree."""
    kt_min: float
    """Keep emissions with at least this kt. It must be at least 0 (GeV)."""
    delta_min: float
    """Keep emissions with at least this Δ. It must be at least 0."""
    delta_max: float
    """Keep emissions with Δ up to this. It must be above 0."""
    prongs: bool
    """Whether to write both prongs' momenta and multiplicities."""

    def __init__(self, name: str, jets: _Component | str, background: _Component | str, /, *,
        algorithm: Literal['cambridge', 'kt', 'antikt'] = 'cambridge',
        subtract: bool = True,
        planes: Literal['primary', 'secondary', 'all'] = 'primary',
        kt_min: float = 0.0,
        delta_min: float = 0.0,
        delta_max: float = ...,
        prongs: bool = False,
    ) -> None: ...

class AreaSubtractor(_Algorithm):
    """Corrects each jet's axis to p - ρ A - ρ_m (0, 0, A_z, A_E), with its four-vector area A (arXiv:0707.1378). Cuts, bins and models then see the subtracted pt. The constituents and the order of the jets stay as they are.

    Args:
        jets: Jets from JetAreas, or their ExclusiveSubjets.
        background: The event's BackgroundDensity.
    """


    def __init__(self, name: str, jets: _Component | str, background: _Component | str, /
    ) -> None: ...

class BackgroundDensity(_Algorithm):
    """Measures the diffuse background of each event, as the median over the cells of a grid or over kt jets.

    Args:
        particles: A whole event. Its neutrinos do not count.
        method: Whether the patches are cells or kt jets.
        rapidity_max: The particles and the patches have |y| below this. The axes of kt jets stay one radius within it. It must be at least 0.1 and at most 10.
        spacing: For the grid: the side of a cell. It must be at least 0.05 and at most 3.
        radius: For kt jets: the jet radius. It must be at least 0.05 and at most 2.
        areas: For kt jets: whether the ghosts are clustered with the event, or each joins its nearest particle.
        ghost_area: For kt jets: the area of each ghost. It must be at least 0.001 and at most 0.1.
        hardest_left_out: For kt jets: how many of the hardest are not counted. It must be at least 0.
        allow_weights: Whether to accept particles that were read with weights. PUPPI's leave nearly no background.
    """

    method: Literal['grid', 'kt']
    """Whether the patches are cells or kt jets."""
    rapidity_max: float
    """The particles and the patches have |y| below this. The axes of kt jets stay one radius within it. It must be at least 0.1 and at most 10."""
    spacing: float
    """For the grid: the side of a cell. It must be at least 0.05 and at most 3."""
    radius: float
    """For kt jets: the jet radius. It must be at least 0.05 and at most 2."""
    areas: Literal['active', 'passive']
    """For kt jets: whether the ghosts are clustered with the event, or each joins its nearest particle."""
    ghost_area: float
    """For kt jets: the area of each ghost. It must be at least 0.001 and at most 0.1."""
    hardest_left_out: int
    """For kt jets: how many of the hardest are not counted. It must be at least 0."""
    allow_weights: bool
    """Whether to accept particles that were read with weights. PUPPI's leave nearly no background."""

    def __init__(self, name: str, particles: _Component | str, /, *,
        method: Literal['grid', 'kt'] = 'grid',
        rapidity_max: float = 4.0,
        spacing: float = 0.55,
        radius: float = 0.4,
        areas: Literal['active', 'passive'] = 'passive',
        ghost_area: float = 0.01,
        hardest_left_out: int = 2,
        allow_weights: bool = False,
    ) -> None: ...

class Charge(_Algorithm):
    """The jet charge, weighted with a power of pt (arXiv:2407.04897, Eq. 7.2).

    Args:
        jets: The jets, with their neutral particles too.
        kappa: The jet charge is the sum of q (pt / the jet's pt)^kappa. It must be at least 0 and at most 10.
        require_charges: Whether to refuse an input that has no charges. Otherwise all of its jets get -999.
    """

    kappa: float
    """The jet charge is the sum of q (pt / the jet's pt)^kappa. It must be at least 0 and at most 10."""
    require_charges: bool
    """Whether to refuse an input that has no charges. Otherwise all of its jets get -999."""

    def __init__(self, name: str, jets: _Component | str, /, *,
        kappa: float = 0.5,
        require_charges: bool = True,
    ) -> None: ...

class ChargeMultiplicityTagger(_Algorithm):
    """Scores quark against gluon jets by their charge and their number of constituents (arXiv:2407.04897, Eq. 7.81).

    Args:
        jets: The jets, with their neutral particles too.
        kappa: The jet charge is the sum of q (pt / the jet's pt)^kappa. It must be at least 0 and at most 10.
        require_charges: Whether to refuse an input that has no charges. Otherwise all of its jets get -999.
        quark_charge: The mean charge of the quarks; by default that of two up quarks for each down quark. It must be at least -1 and at most 1.
        quark_mean: The mean number of constituents of quark jets; by default, for particle flow above 500 GeV. It must be at least 1 and at most 50000.
        gluon_mean: The mean number of constituents of gluon jets. It must be at least 1 and at most 50000.
        k: The shape of both distributions: k = mean^2 / variance. It must be at least 1 and at most 1000.
    """

    kappa: float
    """The jet charge is the sum of q (pt / the jet's pt)^kappa. It must be at least 0 and at most 10."""
    require_charges: bool
    """Whether to refuse an input that has no charges. Otherwise all of its jets get -999."""
    quark_charge: float
    """The mean charge of the quarks; by default that of two up quarks for each down quark. It must be at least -1 and at most 1."""
    quark_mean: float
    """The mean number of constituents of quark jets; by default, for particle flow above 500 GeV. It must be at least 1 and at most 50000."""
    gluon_mean: float
    """The mean number of constituents of gluon jets. It must be at least 1 and at most 50000."""
    k: float
    """The shape of both distributions: k = mean^2 / variance. It must be at least 1 and at most 1000."""

    def __init__(self, name: str, jets: _Component | str, /, *,
        kappa: float = 0.3,
        require_charges: bool = True,
        quark_charge: float = 0.3333333333333333,
        quark_mean: float = 36.0,
        gluon_mean: float = 58.0,
        k: float = 10.0,
    ) -> None: ...

class ColourFlowTagger(_Algorithm):
    """Scores H -> bb against g -> bb by the flow of colour (arXiv:2407.04897, Eqs. 5.18 and 5.34).

    Args:
        lund: The declustered jets. Their whole tree counts, whatever the cuts on emissions.
        z_cut: The quarks are the first primary splitting with a larger z. It must be at least 0 and at most 0.5.
        kt_min: The lowest kt of an emission that can be the gluon. It must be at least 0 (GeV).
    """

    z_cut: float
    """The quarks are the first primary splitting with a larger z. It must be at least 0 and at most 0.5."""
    kt_min: float
    """The lowest kt of an emission that can be the gluon. It must be at least 0 (GeV)."""

    def __init__(self, name: str, lund: _Component | str, /, *,
        z_cut: float = 0.1,
        kt_min: float = 1.0,
    ) -> None: ...

class ConeConstituents(_Algorithm):
    """Gives each jet the particles near its axis, in place of its own constituents.

    Args:
        particles: The particles to choose from: usually a whole event's tracks.
        jets: The jets, which keep their axes.
        radius: Keep particles with ΔR = √(Δη² + Δφ²) below this. It must be above 0.
    """

    radius: float
    """Keep particles with ΔR = √(Δη² + Δφ²) below this. It must be above 0."""

    def __init__(self, name: str, particles: _Component | str, jets: _Component | str, /, *,
        radius: float = 0.4,
    ) -> None: ...

class ConstituentSubtractor(_Algorithm):
    """Takes the background's pt from the particles near each of many ghosts (arXiv:1403.3108, arXiv:1905.03470), in a whole event or in jets. Cuts, bins and models then see the subtracted pt.

    Args:
        jets: Jets from JetAreas, or a whole event, which loses its particles at an |η| beyond the background's rapidity_max.
        background: The event's BackgroundDensity.
        distances: The largest Δ between a particle and a ghost. With several, there is a pass for each, and what the ghosts have left is spread evenly between passes. It must be above 0.
        alpha: Pairs are taken by rising pt^α Δ², as in FastJet contrib. It must be at least -10 and at most 10.
        ghost_area: For a whole event: the area of each ghost. It must be at least 0.001 and at most 0.1.
        ghost_removal: Whether a ghost that has pt left takes no part in later passes.
        masses: Whether a particle's mass is set to 0, is kept, is scaled with its pt, or is subtracted with ρ_m.
        neutral_only: Whether charged particles are left alone.
    """

    distances: Sequence[float] | float
    """The largest Δ between a particle and a ghost. With several, there is a pass for each, and what the ghosts have left is spread evenly between passes. It must be above 0."""
    alpha: float
    """Pairs are taken by rising pt^α Δ², as in FastJet contrib. It must be at least -10 and at most 10."""
    ghost_area: float
    """For a whole event: the area of each ghost. It must be at least 0.001 and at most 0.1."""
    ghost_removal: bool
    """Whether a ghost that has pt left takes no part in later passes."""
    masses: Literal['zero', 'kept', 'scaled', 'subtracted']
    """Whether a particle's mass is set to 0, is kept, is scaled with its pt, or is subtracted with ρ_m."""
    neutral_only: bool
    """Whether charged particles are left alone."""

    def __init__(self, name: str, jets: _Component | str, background: _Component | str, /, *,
        distances: Sequence[float] | float = [0.3],
        alpha: float = 1.0,
        ghost_area: float = 0.01,
        ghost_removal: bool = True,
        masses: Literal['zero', 'kept', 'scaled', 'subtracted'] = 'zero',
        neutral_only: bool = False,
    ) -> None: ...

class Constituents(_Algorithm):
    """Writes the jets' constituents as a table, each with its position in the input.

    Args:
        jets: The jets whose constituents to write.
    """


    def __init__(self, name: str, jets: _Component | str, /
    ) -> None: ...

class Ddt(_Algorithm):
    """Decorrelates any score from the jet's mass and pt, by subtracting the background's quantile (arXiv:1603.00027).

    Args:
        score: A tagger, or any column with a float per jet.
        mass: The jets' mass in GeV, as the map was made with it: a groomer, for example.
        pt: The jets' pt in GeV, as the map was made with it.
        map: The file that `lundframe evaluate ddt` wrote.
    """

    map: str | PathLike[str]
    """The file that `lundframe evaluate ddt` wrote."""

    def __init__(self, name: str, score: _Component | str, mass: _Component | str, pt: _Component | str, /, *,
        map: str | PathLike[str] = '',
    ) -> None: ...

class Define(_Component):
    """Makes a column from a C++ expression. A job writes it if it is a number or an array of numbers.

    Args:
        expression: The C++, in terms of the input's and earlier algorithms' columns.
        may_differ: Whether samples that are added or compared may differ in it, as in a luminosity mask or a trigger.
        only: In a job with samples, the one kind of sample that runs it. By default both do.
    """

    expression: str
    """The C++, in terms of the input's and earlier algorithms' columns."""
    may_differ: bool
    """Whether samples that are added or compared may differ in it, as in a luminosity mask or a trigger."""
    only: Literal['', 'data', 'simulation']
    """In a job with samples, the one kind of sample that runs it. By default both do."""

    def __init__(self, name: str, expression: str, *,
        may_differ: bool = False,
        only: Literal['', 'data', 'simulation'] = '',
    ) -> None: ...

class DynamicalGrooming(_Algorithm):
    """Grooms each jet down to its hardest primary splitting, and drops the softer prongs before it (arXiv:1911.00375).

    Args:
        lund: The declustered jets. Their whole tree counts, whatever the cuts on emissions.
        a: The hardest splitting has the largest z (1 - z) pt delta^a, with the pt of the pair. 2 chooses by formation time, 1 by kt, and 0.1 nearly by z. It must be at least 0 and at most 10.
    """

    a: float
    """The hardest splitting has the largest z (1 - z) pt delta^a, with the pt of the pair. 2 chooses by formation time, 1 by kt, and 0.1 nearly by z. It must be at least 0 and at most 10."""

    def __init__(self, name: str, lund: _Component | str, /, *,
        a: float = 1.0,
    ) -> None: ...

class Ecf(_Algorithm):
    """The energy correlation functions of two and three particles, and their ratios C2 and D2 (arXiv:1409.6298).

    Args:
        jets: The jets, groomed or not.
        beta: The angular exponent β. Unless it is 2, a jet may have at most 3000 constituents. It must be at least 0.01 and at most 10.
    """

    beta: float
    """The angular exponent β. Unless it is 2, a jet may have at most 3000 constituents. It must be at least 0.01 and at most 10."""

    def __init__(self, name: str, jets: _Component | str, /, *,
        beta: float = 2.0,
    ) -> None: ...

class Embedding(_Algorithm):
    """Lays pile-up or heavy-ion events from another file over each event. The input stays as it is, and so is the truth. The signal's particles keep their indices, and those of the background have negative ones.

    Args:
        particles: The signal: usually a whole event. The constituents of several jets are pooled.
        seed: A number that identifies the event; in a job, the column Input_seed.
        file: The ROOT file of background events, which is read into memory.
        tree: Its TTree or RNTuple, with an entry for each event.
        pt: The branch of the particles' pt.
        eta: The branch of their pseudorapidity.
        phi: The branch of their azimuth.
        mass: The branch of their mass; with none they are massless.
        charge: The branch of their charge, if there is one.
        pdg_id: The branch of their PDG id, if there is one.
        event_weight: The branch of weights by which to draw events, if they have any.
        unit: The unit of the stored momenta.
        events: The number of background events to add. It must be at least 0 and at most 10000.
        poisson: Whether that number is the mean of a Poisson distribution, as for pile-up.
        rotate: Whether each background event is turned by a random angle about the beam.
        tracker_eta_max: Leave out charged background particles with |η| below this, as a perfect vertexing would. It must be at least 0.
    """

    file: str | PathLike[str]
    """The ROOT file of background events, which is read into memory."""
    tree: str
    """Its TTree or RNTuple, with an entry for each event."""
    pt: str
    """The branch of the particles' pt."""
    eta: str
    """The branch of their pseudorapidity."""
    phi: str
    """The branch of their azimuth."""
    mass: str
    """The branch of their mass; with none they are massless."""
    charge: str
    """The branch of their charge, if there is one."""
    pdg_id: str
    """The branch of their PDG id, if there is one."""
    event_weight: str
    """The branch of weights by which to draw events, if they have any."""
    unit: Literal['GeV', 'MeV']
    """The unit of the stored momenta."""
    events: float
    """The number of background events to add. It must be at least 0 and at most 10000."""
    poisson: bool
    """Whether that number is the mean of a Poisson distribution, as for pile-up."""
    rotate: bool
    """Whether each background event is turned by a random angle about the beam."""
    tracker_eta_max: float
    """Leave out charged background particles with |η| below this, as a perfect vertexing would. It must be at least 0."""

    def __init__(self, name: str, particles: _Component | str, seed: _Component | str, /, *,
        file: str | PathLike[str] = '',
        tree: str = 'Events',
        pt: str = 'Particle_pt',
        eta: str = 'Particle_eta',
        phi: str = 'Particle_phi',
        mass: str = 'Particle_mass',
        charge: str = 'Particle_charge',
        pdg_id: str = 'Particle_pdgId',
        event_weight: str = '',
        unit: Literal['GeV', 'MeV'] = 'GeV',
        events: float = 1.0,
        poisson: bool = False,
        rotate: bool = True,
        tracker_eta_max: float = 0.0,
    ) -> None: ...

class EnergyFlowPolynomials(_Algorithm):
    """The energy flow polynomials (arXiv:1712.07124): a branch for each multigraph, named after its edges. That of ab_ac is the sum of z(a) z(b) z(c) theta(a, b) theta(a, c) over all constituents a, b and c.

    Args:
        jets: The jets, groomed or not.
        degree: The largest number of edges in a graph. A jet may have 1000 constituents, or 400 from degree 6 on. It must be at least 1 and at most 7.
        beta: Each edge gives a factor θ = Δ^beta. It must be at least 0.01 and at most 10.
        kappa: Each vertex gives a factor z^kappa, with z a share of the scalar pt. It must be at least 0 and at most 10.
        connected_only: Whether to leave out the graphs of several parts, which are the products of their parts.
    """

    degree: int
    """The largest number of edges in a graph. A jet may have 1000 constituents, or 400 from degree 6 on. It must be at least 1 and at most 7."""
    beta: float
    """Each edge gives a factor θ = Δ^beta. It must be at least 0.01 and at most 10."""
    kappa: float
    """Each vertex gives a factor z^kappa, with z a share of the scalar pt. It must be at least 0 and at most 10."""
    connected_only: bool
    """Whether to leave out the graphs of several parts, which are the products of their parts."""

    def __init__(self, name: str, jets: _Component | str, /, *,
        degree: int = 4,
        beta: float = 1.0,
        kappa: float = 1.0,
        connected_only: bool = False,
    ) -> None: ...

class ExclusiveSubjets(_Algorithm):
    """Splits each jet into exclusive kt subjets, and lists them jet by jet, by falling pt. They are jets to whatever follows.

    Args:
        jets: The jets to split. An empty one has no subjets.
        n: The number of subjets. A jet with fewer constituents has one for each. It must be at least 1 and at most 50000.
        kt_min: There are fewer subjets if the next splitting has a lower kt = min(pt, pt') Δ. It must be at least 0 (GeV).
    """

    n: int
    """The number of subjets. A jet with fewer constituents has one for each. It must be at least 1 and at most 50000."""
    kt_min: float
    """There are fewer subjets if the next splitting has a lower kt = min(pt, pt') Δ. It must be at least 0 (GeV)."""

    def __init__(self, name: str, jets: _Component | str, /, *,
        n: int = 2,
        kt_min: float = 0.0,
    ) -> None: ...

class Filter(_Component):
    """Keeps the events for which a C++ expression is true.

    Args:
        expression: The C++, in terms of the input's and earlier algorithms' columns.
        may_differ: Whether samples that are added or compared may differ in it, as in a luminosity mask or a trigger.
        only: In a job with samples, the one kind of sample that runs it. By default both do.
    """

    expression: str
    """The C++, in terms of the input's and earlier algorithms' columns."""
    may_differ: bool
    """Whether samples that are added or compared may differ in it, as in a luminosity mask or a trigger."""
    only: Literal['', 'data', 'simulation']
    """In a job with samples, the one kind of sample that runs it. By default both do."""

    def __init__(self, name: str, expression: str, *,
        may_differ: bool = False,
        only: Literal['', 'data', 'simulation'] = '',
    ) -> None: ...

class HadronMultiplicityTagger(_Algorithm):
    """Scores quark against gluon jets by their number of constituents (arXiv:2407.04897, Eq. 6.86).

    Args:
        jets: The jets. To count only tracks, select them first.
        quark_mean: The mean number of constituents of quark jets; by default, for particle flow above 500 GeV. It must be at least 1 and at most 50000.
        gluon_mean: The mean number of constituents of gluon jets. It must be at least 1 and at most 50000.
        k: The shape of both distributions: k = mean^2 / variance. It must be at least 1 and at most 1000.
    """

    quark_mean: float
    """The mean number of constituents of quark jets; by default, for particle flow above 500 GeV. It must be at least 1 and at most 50000."""
    gluon_mean: float
    """The mean number of constituents of gluon jets. It must be at least 1 and at most 50000."""
    k: float
    """The shape of both distributions: k = mean^2 / variance. It must be at least 1 and at most 1000."""

    def __init__(self, name: str, jets: _Component | str, /, *,
        quark_mean: float = 36.0,
        gluon_mean: float = 58.0,
        k: float = 10.0,
    ) -> None: ...

class HardestSplitting(_Algorithm):
    """The splitting with the largest kt on each jet's primary plane.

    Args:
        lund: The declustered jets. Their whole tree counts, whatever the cuts on emissions.
    """


    def __init__(self, name: str, lund: _Component | str, /
    ) -> None: ...

class HistogramFiller(_Algorithm):
    """Fills histograms of any columns that have a value for each jet or emission. An option file writes it as Histograms.

    Args:
        lund: The declustered jets, to whose rows the columns belong.
        weight: The event weight; in a job, the column Input_weight.
        seed: A number that identifies the event; in a job, the column Input_seed.
        histograms: For each axis, the name of its histogram. The axes of a histogram follow each other.
        columns: For each axis, the column with its values.
        per: For each axis, what its column has one value for.
        transforms: For each axis, the function f of its coordinate x = f(value / divisor).
        divisors: For each axis, that divisor. It must be above 0.
        bins: For each axis, its number of bins. It must be at least 1.
        edges: The edges in x of all the axes, one axis after another. It must be at least -1e+30 and at most 1e+30.
        pt_edges: The edges of the bins in the pt of the jet's axis, or for e+e- in its energy. It must be at least 0 (GeV).
        plane: The primary plane, that of the leading emission, those of all primary emissions together, or every emission that the declusterer lists.
        z_cut: The leading emission is the first with a larger z. It must be at least 0 and at most 0.5.
        replicas: The number of bootstrap replicas. It must be at least 0 and at most 1000.
        folder: The output's folder for its histograms. By default they are at the top.
        covariance: Whether to fill the covariance between bins, which limits their number to 4000.
    """

    histograms: Sequence[str] | str
    """For each axis, the name of its histogram. The axes of a histogram follow each other."""
    columns: Sequence[str] | str
    """For each axis, the column with its values."""
    per: Sequence[Literal['jet', 'emission']] | Literal['jet', 'emission']
    """For each axis, what its column has one value for."""
    transforms: Sequence[Literal['none', 'ln', 'minus_ln', 'log10', 'abs']] | Literal['none', 'ln', 'minus_ln', 'log10', 'abs']
    """For each axis, the function f of its coordinate x = f(value / divisor)."""
    divisors: Sequence[float] | float
    """For each axis, that divisor. It must be above 0."""
    bins: Sequence[int] | int
    """For each axis, its number of bins. It must be at least 1."""
    edges: Sequence[float] | float
    """The edges in x of all the axes, one axis after another. It must be at least -1e+30 and at most 1e+30."""
    pt_edges: Sequence[float] | float
    """The edges of the bins in the pt of the jet's axis, or for e+e- in its energy. It must be at least 0 (GeV)."""
    plane: Literal['primary', 'secondary', 'every_secondary', 'all']
    """The primary plane, that of the leading emission, those of all primary emissions together, or every emission that the declusterer lists."""
    z_cut: float
    """The leading emission is the first with a larger z. It must be at least 0 and at most 0.5."""
    replicas: int
    """The number of bootstrap replicas. It must be at least 0 and at most 1000."""
    folder: str
    """The output's folder for its histograms. By default they are at the top."""
    covariance: bool
    """Whether to fill the covariance between bins, which limits their number to 4000."""

    def __init__(self, name: str, lund: _Component | str, weight: _Component | str, seed: _Component | str, /, *,
        histograms: Sequence[str] | str = [],
        columns: Sequence[str] | str = [],
        per: Sequence[Literal['jet', 'emission']] | Literal['jet', 'emission'] = [],
        transforms: Sequence[Literal['none', 'ln', 'minus_ln', 'log10', 'abs']] | Literal['none', 'ln', 'minus_ln', 'log10', 'abs'] = [],
        divisors: Sequence[float] | float = [],
        bins: Sequence[int] | int = [],
        edges: Sequence[float] | float = [],
        pt_edges: Sequence[float] | float = ...,
        plane: Literal['primary', 'secondary', 'every_secondary', 'all'] = 'primary',
        z_cut: float = 0.025,
        replicas: int = 0,
        folder: str = '',
        covariance: bool = True,
    ) -> None: ...

class IteratedSoftDrop(_Algorithm):
    """Counts the primary splittings that pass the soft-drop condition (arXiv:1704.06266).

    Args:
        lund: The declustered jets. Their whole tree counts, whatever the cuts on emissions.
        beta: A splitting passes if z > z_cut (Δ / radius)^beta. It must be at least -100 and at most 100.
        z_cut: The z that a splitting must exceed at Δ = radius. It must be at least 0.
        radius: The R0 of that condition, which is usually the jets' radius. It must be at least 0.001 and at most 100.
        delta_min: The count ends at the first narrower splitting. It must be at least 0.
    """

    beta: float
    """A splitting passes if z > z_cut (Δ / radius)^beta. It must be at least -100 and at most 100."""
    z_cut: float
    """The z that a splitting must exceed at Δ = radius. It must be at least 0."""
    radius: float
    """The R0 of that condition, which is usually the jets' radius. It must be at least 0.001 and at most 100."""
    delta_min: float
    """The count ends at the first narrower splitting. It must be at least 0."""

    def __init__(self, name: str, lund: _Component | str, /, *,
        beta: float = -1.0,
        z_cut: float = 0.007,
        radius: float = 1.0,
        delta_min: float = 0.0,
    ) -> None: ...

class JetAreas(_Algorithm):
    """Measures each jet's active area (arXiv:0802.1188), by clustering its event again with ghosts. The jets keep their ghosts, for the algorithms that subtract a background from them.

    Args:
        jets: The jets, with all the constituents that they were found with.
        particles: The event in which they were found.
        algorithm: The algorithm that found the jets. as_found is that of their JetFinder, and anti-kt for stored jets.
        radius: Their radius; 0 takes it from their JetFinder or reader. It must be at least 0 and at most 100.
        ghost_area: The area of each ghost. It must be at least 0.001 and at most 0.1.
        rapidity_max: The ghosts have |y| below this. Set it to the edge of the detector if jets reach that. It must be at least 0.1 and at most 10.
    """

    algorithm: Literal['cambridge', 'kt', 'antikt', 'as_found']
    """The algorithm that found the jets. as_found is that of their JetFinder, and anti-kt for stored jets."""
    radius: float
    """Their radius; 0 takes it from their JetFinder or reader. It must be at least 0 and at most 100."""
    ghost_area: float
    """The area of each ghost. It must be at least 0.001 and at most 0.1."""
    rapidity_max: float
    """The ghosts have |y| below this. Set it to the edge of the detector if jets reach that. It must be at least 0.1 and at most 10."""

    def __init__(self, name: str, jets: _Component | str, particles: _Component | str, /, *,
        algorithm: Literal['cambridge', 'kt', 'antikt', 'as_found'] = 'as_found',
        radius: float = 0.0,
        ghost_area: float = 0.01,
        rapidity_max: float = 6.0,
    ) -> None: ...

class JetCorrection(_Algorithm):
    """A jet energy correction from correctionlib: a factor on each jet's axis, which cuts, bins and models see. The constituents stay as they are.

    Args:
        jets: The jets to correct.
        file: A file of correctionlib, as .json or .json.gz.
        correction: The name of a correction or a compound one in it.
        arguments: The correction's inputs, each as input=value. A value is a text, a number, a column with a number for the event or for each stored jet, or one of axis.pt, axis.eta, axis.abseta and axis.phi. Inputs with names like JetPt or eta need none.
        raw_factor: For jets that were read with calibrated=True: a column r that undoes that first, as pt × (1 − r).
    """

    file: str | PathLike[str]
    """A file of correctionlib, as .json or .json.gz."""
    correction: str
    """The name of a correction or a compound one in it."""
    arguments: Sequence[str] | str
    """The correction's inputs, each as input=value. A value is a text, a number, a column with a number for the event or for each stored jet, or one of axis.pt, axis.eta, axis.abseta and axis.phi. Inputs with names like JetPt or eta need none."""
    raw_factor: str
    """For jets that were read with calibrated=True: a column r that undoes that first, as pt × (1 − r)."""

    def __init__(self, name: str, jets: _Component | str, /, *,
        file: str | PathLike[str] = '',
        correction: str = '',
        arguments: Sequence[str] | str = [],
        raw_factor: str = '',
    ) -> None: ...

class JetFinder(_Algorithm):
    """Finds jets among all particles of an event, and lists them by falling pt, or for e+e- by falling energy.

    Args:
        particles: The particles to cluster: usually a whole event. The constituents of several jets are pooled.
        algorithm: The jet algorithm, with E-scheme recombination. The last three are for e+e- collisions.
        radius: The jet radius. durham and ee_cambridge have none. It must be at least 0.01 and at most 100.
        pt_min: Keep jets with at least this pt. The e+e- algorithms make no cut on pt. It must be at least 0 (GeV).
        neutrinos: Whether neutrinos are clustered too.
        n_jets: For e+e-: the number of exclusive jets. With 0, ee_genkt finds inclusive jets, and durham and ee_cambridge follow y_cut, or find two jets if that is 0 too. It must be at least 0.
        y_cut: For durham and ee_cambridge: the resolution in y = 2 min(E, E')² (1 - cos θ) / Q², where Q is the summed energy of the particles. It must be at least 0 and at most 1.
        power: For ee_genkt: the p of E^2p, which is -1 as for anti-kt, 0 as for Cambridge/Aachen and 1 as for kt. It must be at least -2 and at most 2.
        energy_min: For e+e-: keep jets with at least this energy. It must be at least 0 (GeV).
    """

    algorithm: Literal['cambridge', 'kt', 'antikt', 'durham', 'ee_genkt', 'ee_cambridge']
    """The jet algorithm, with E-scheme recombination. The last three are for e+e- collisions."""
    radius: float
    """The jet radius. durham and ee_cambridge have none. It must be at least 0.01 and at most 100."""
    pt_min: float
    """Keep jets with at least this pt. The e+e- algorithms make no cut on pt. It must be at least 0 (GeV)."""
    neutrinos: bool
    """Whether neutrinos are clustered too."""
    n_jets: int
    """For e+e-: the number of exclusive jets. With 0, ee_genkt finds inclusive jets, and durham and ee_cambridge follow y_cut, or find two jets if that is 0 too. It must be at least 0."""
    y_cut: float
    """For durham and ee_cambridge: the resolution in y = 2 min(E, E')² (1 - cos θ) / Q², where Q is the summed energy of the particles. It must be at least 0 and at most 1."""
    power: float
    """For ee_genkt: the p of E^2p, which is -1 as for anti-kt, 0 as for Cambridge/Aachen and 1 as for kt. It must be at least -2 and at most 2."""
    energy_min: float
    """For e+e-: keep jets with at least this energy. It must be at least 0 (GeV)."""

    def __init__(self, name: str, particles: _Component | str, /, *,
        algorithm: Literal['cambridge', 'kt', 'antikt', 'durham', 'ee_genkt', 'ee_cambridge'] = 'antikt',
        radius: float = 0.8,
        pt_min: float = 20.0,
        neutrinos: bool = False,
        n_jets: int = 0,
        y_cut: float = 0.0,
        power: float = -1.0,
        energy_min: float = 0.0,
    ) -> None: ...

class JetReader(_Algorithm):
    """Builds jets from the columns that its properties name, which may have any numeric types, and checks each jet.

    Args:
        pt: The particles' pt, with eta and phi. For several collections, give a list in each property.
        eta: The particles' pseudorapidity.
        phi: The particles' azimuth, in any range.
        px: The particles' px, with py and pz, in place of pt, eta and phi.
        py: The particles' py.
        pz: The particles' pz.
        p: The particles' |p| = pt cosh η, in place of pt. For massless particles, give their energy.
        q_over_p: The tracks' charge over |p|, in place of pt and charge.
        theta: The particles' polar angle, in place of η = −ln tan(θ / 2).
        energy: The particles' energy. It is kept even where E < |p|.
        mass: The particles' mass, in place of the energy. A negative mass counts as 0.
        weight: A factor on each four-momentum, such as the PUPPI weight.
        assumed_mass: The particles' mass, where no column has the mass or the energy. It must be at least 0 and at most 1000 (GeV).
        unit: The unit of the stored momenta of particles and jets.
        charge: The particles' charge. It comes before the id in deciding a particle's kind.
        pdg_id: The particles' PDG id, which also gives the charge if no column does.
        is_photon: A flag for photons, in place of the id. Other neutral particles are hadrons.
        is_electron: A flag for electrons, in place of the id.
        is_muon: A flag for muons, in place of the id.
        neutrals: The kind of each collection's neutral particles, where no column gives it.
        photon_ids: The ids that mean a photon. It must be at least 0.
        charge_unit: The stored charge of a proton. It must be above 0.
        assumed_charge: The particles' charge, where no column gives it. With 1, tracks of unknown sign count as charged. It must be at least -1 and at most 1.
        status: The generator's status. Only particles with status 1, the final state, are read.
        is_pileup: A flag for generated particles from pile-up, which are not read.
        jet_index: Link: the jet of each particle, or of each row of a link table; negative for none. With no link at all, nested columns hold an array per jet, and flat columns hold one jet.
        counts: Link: the number of particles per jet. The jets' particles follow one another, or each jet starts at its begin, or at the start of its own array.
        begin: Link: the position of each jet's first particle, with end or counts.
        end: The position after each jet's last particle, with begin.
        particle_index: A list of particles' positions, to which jet_index, counts or begin then refer. With none of those, it is the link, and holds an array per jet.
        particle_collection: The id of the collection to which each position in particle_index refers.
        collection_ids: The id of each collection of particles, for particle_collection.
        references: Link: each jet's TRefArray.
        unique_id: The particles' fUniqueID, for references.
        subjet_references: For jets that are made of other jets: the TRefArrays of each collection of those.
        subjet_unique_id: The fUniqueID of those collections, for subjet_references.
        padded: Link: each jet has its own array, or an equal share of flat ones, filled up with 0, NaN or a number such as -999.
        cone_radius: Link: each jet has the particles within this ΔR of jet_eta and jet_phi. It must be at least 0 and at most 100.
        radius: The radius with which the jets were found. With 0, a tagger estimates it from their constituents. It must be at least 0 and at most 100.
        jet_pt: The stored jets' pt. It gives the number of jets, and checks the closure.
        jet_px: The stored jets' px, with jet_py, in place of jet_pt and jet_phi.
        jet_py: The stored jets' py.
        jet_pz: The stored jets' pz, in place of jet_eta. It checks the axis.
        jet_raw_factor: The calibration in jet_pt: raw pt = jet_pt (1 - jet_raw_factor).
        closure_pt: The pt that checks the closure in place of jet_pt, which may then have another calibration. If jet_raw_factor is set, it refers to this pt.
        jet_eta: The stored jets' pseudorapidity. It checks the axis, or is the centre of a cone.
        jet_phi: The stored jets' azimuth. It checks the axis, or is the centre of a cone.
        calibrated: Whether each jet's axis is scaled to jet_pt. Cuts, bins and models then see the calibrated pt.
        write_closure: Whether to write each jet's closure.
        closure_tolerance: A file is refused if most jets have |closure - 1| above this, where closure = summed pt / stored raw pt. It must be above 0.
        closure_range: A jet with a closure outside [low, high] is marked. The default is 1 ± (1.5 closure_tolerance + 0.03), with no lower limit if closure_tolerance is above 0.25. It must be at least 0.
        calibration_limit: With closure_pt: a file is refused if, for most jets, jet_pt is further than this factor from both that pt and the raw one, or has another length. It must be above 1.
        axis_tolerance: A jet is marked if its summed constituents are further than this ΔR from the stored axis. It must be above 0.
        width_limit: A jet is marked if the pt-weighted RMS of its constituents' ΔR from their centre is above this, unless the stored pt confirms it. It must be above 0.
        pt_limit: A jet above this pt is marked. MeV that are read as GeV give such jets. It must be above 0 (GeV).
        pt_floor: With the unit MeV, a jet of n constituents is marked if its pt is below this times n / 7, a factor that is kept between 1 and 14. GeV that are read as MeV give such jets. It must be at least 0 (GeV).
        needs_photons: Whether a file is refused if pdg_id calls none of its neutral particles a photon.
        in_jets_indices: For whole events: columns with the positions of the stored jets' particles. A file is refused if it has no others.
        in_jets_counts: Like in_jets_indices, but with the stored jets' numbers of particles.
    """

    pt: Sequence[str] | str
    """The particles' pt, with eta and phi. For several collections, give a list in each property."""
    eta: Sequence[str] | str
    """The particles' pseudorapidity."""
    phi: Sequence[str] | str
    """The particles' azimuth, in any range."""
    px: Sequence[str] | str
    """The particles' px, with py and pz, in place of pt, eta and phi."""
    py: Sequence[str] | str
    """The particles' py."""
    pz: Sequence[str] | str
    """The particles' pz."""
    p: Sequence[str] | str
    """The particles' |p| = pt cosh η, in place of pt. For massless particles, give their energy."""
    q_over_p: Sequence[str] | str
    """The tracks' charge over |p|, in place of pt and charge."""
    theta: Sequence[str] | str
    """The particles' polar angle, in place of η = −ln tan(θ / 2)."""
    energy: Sequence[str] | str
    """The particles' energy. It is kept even where E < |p|."""
    mass: Sequence[str] | str
    """The particles' mass, in place of the energy. A negative mass counts as 0."""
    weight: Sequence[str] | str
    """A factor on each four-momentum, such as the PUPPI weight."""
    assumed_mass: float
    """The particles' mass, where no column has the mass or the energy. It must be at least 0 and at most 1000 (GeV)."""
    unit: Literal['GeV', 'MeV']
    """The unit of the stored momenta of particles and jets."""
    charge: Sequence[str] | str
    """The particles' charge. It comes before the id in deciding a particle's kind."""
    pdg_id: Sequence[str] | str
    """The particles' PDG id, which also gives the charge if no column does."""
    is_photon: Sequence[str] | str
    """A flag for photons, in place of the id. Other neutral particles are hadrons."""
    is_electron: Sequence[str] | str
    """A flag for electrons, in place of the id."""
    is_muon: Sequence[str] | str
    """A flag for muons, in place of the id."""
    neutrals: Sequence[Literal['unknown', 'photon', 'neutral_hadron']] | Literal['unknown', 'photon', 'neutral_hadron']
    """The kind of each collection's neutral particles, where no column gives it."""
    photon_ids: Sequence[int] | int
    """The ids that mean a photon. It must be at least 0."""
    charge_unit: float
    """The stored charge of a proton. It must be above 0."""
    assumed_charge: int
    """The particles' charge, where no column gives it. With 1, tracks of unknown sign count as charged. It must be at least -1 and at most 1."""
    status: Sequence[str] | str
    """The generator's status. Only particles with status 1, the final state, are read."""
    is_pileup: Sequence[str] | str
    """A flag for generated particles from pile-up, which are not read."""
    jet_index: str
    """Link: the jet of each particle, or of each row of a link table; negative for none. With no link at all, nested columns hold an array per jet, and flat columns hold one jet."""
    counts: str
    """Link: the number of particles per jet. The jets' particles follow one another, or each jet starts at its begin, or at the start of its own array."""
    begin: str
    """Link: the position of each jet's first particle, with end or counts."""
    end: str
    """The position after each jet's last particle, with begin."""
    particle_index: str
    """A list of particles' positions, to which jet_index, counts or begin then refer. With none of those, it is the link, and holds an array per jet."""
    particle_collection: str
    """The id of the collection to which each position in particle_index refers."""
    collection_ids: Sequence[float] | float
    """The id of each collection of particles, for particle_collection."""
    references: str
    """Link: each jet's TRefArray."""
    unique_id: Sequence[str] | str
    """The particles' fUniqueID, for references."""
    subjet_references: Sequence[str] | str
    """For jets that are made of other jets: the TRefArrays of each collection of those."""
    subjet_unique_id: Sequence[str] | str
    """The fUniqueID of those collections, for subjet_references."""
    padded: bool
    """Link: each jet has its own array, or an equal share of flat ones, filled up with 0, NaN or a number such as -999."""
    cone_radius: float
    """Link: each jet has the particles within this ΔR of jet_eta and jet_phi. It must be at least 0 and at most 100."""
    radius: float
    """The radius with which the jets were found. With 0, a tagger estimates it from their constituents. It must be at least 0 and at most 100."""
    jet_pt: str
    """The stored jets' pt. It gives the number of jets, and checks the closure."""
    jet_px: str
    """The stored jets' px, with jet_py, in place of jet_pt and jet_phi."""
    jet_py: str
    """The stored jets' py."""
    jet_pz: str
    """The stored jets' pz, in place of jet_eta. It checks the axis."""
    jet_raw_factor: str
    """The calibration in jet_pt: raw pt = jet_pt (1 - jet_raw_factor)."""
    closure_pt: str
    """The pt that checks the closure in place of jet_pt, which may then have another calibration. If jet_raw_factor is set, it refers to this pt."""
    jet_eta: str
    """The stored jets' pseudorapidity. It checks the axis, or is the centre of a cone."""
    jet_phi: str
    """The stored jets' azimuth. It checks the axis, or is the centre of a cone."""
    calibrated: bool
    """Whether each jet's axis is scaled to jet_pt. Cuts, bins and models then see the calibrated pt."""
    write_closure: bool
    """Whether to write each jet's closure."""
    closure_tolerance: float
    """A file is refused if most jets have |closure - 1| above this, where closure = summed pt / stored raw pt. It must be above 0."""
    closure_range: Sequence[float] | float
    """A jet with a closure outside [low, high] is marked. The default is 1 ± (1.5 closure_tolerance + 0.03), with no lower limit if closure_tolerance is above 0.25. It must be at least 0."""
    calibration_limit: float
    """With closure_pt: a file is refused if, for most jets, jet_pt is further than this factor from both that pt and the raw one, or has another length. It must be above 1."""
    axis_tolerance: float
    """A jet is marked if its summed constituents are further than this ΔR from the stored axis. It must be above 0."""
    width_limit: float
    """A jet is marked if the pt-weighted RMS of its constituents' ΔR from their centre is above this, unless the stored pt confirms it. It must be above 0."""
    pt_limit: float
    """A jet above this pt is marked. MeV that are read as GeV give such jets. It must be above 0 (GeV)."""
    pt_floor: float
    """With the unit MeV, a jet of n constituents is marked if its pt is below this times n / 7, a factor that is kept between 1 and 14. GeV that are read as MeV give such jets. It must be at least 0 (GeV)."""
    needs_photons: bool
    """Whether a file is refused if pdg_id calls none of its neutral particles a photon."""
    in_jets_indices: Sequence[str] | str
    """For whole events: columns with the positions of the stored jets' particles. A file is refused if it has no others."""
    in_jets_counts: Sequence[str] | str
    """Like in_jets_indices, but with the stored jets' numbers of particles."""

    def __init__(self, name: str, /, *,
        pt: Sequence[str] | str = [],
        eta: Sequence[str] | str = [],
        phi: Sequence[str] | str = [],
        px: Sequence[str] | str = [],
        py: Sequence[str] | str = [],
        pz: Sequence[str] | str = [],
        p: Sequence[str] | str = [],
        q_over_p: Sequence[str] | str = [],
        theta: Sequence[str] | str = [],
        energy: Sequence[str] | str = [],
        mass: Sequence[str] | str = [],
        weight: Sequence[str] | str = [],
        assumed_mass: float = 0.0,
        unit: Literal['GeV', 'MeV'] = 'GeV',
        charge: Sequence[str] | str = [],
        pdg_id: Sequence[str] | str = [],
        is_photon: Sequence[str] | str = [],
        is_electron: Sequence[str] | str = [],
        is_muon: Sequence[str] | str = [],
        neutrals: Sequence[Literal['unknown', 'photon', 'neutral_hadron']] | Literal['unknown', 'photon', 'neutral_hadron'] = [],
        photon_ids: Sequence[int] | int = [22],
        charge_unit: float = 1.0,
        assumed_charge: int = 0,
        status: Sequence[str] | str = [],
        is_pileup: Sequence[str] | str = [],
        jet_index: str = '',
        counts: str = '',
        begin: str = '',
        end: str = '',
        particle_index: str = '',
        particle_collection: str = '',
        collection_ids: Sequence[float] | float = [],
        references: str = '',
        unique_id: Sequence[str] | str = [],
        subjet_references: Sequence[str] | str = [],
        subjet_unique_id: Sequence[str] | str = [],
        padded: bool = False,
        cone_radius: float = 0.0,
        radius: float = 0.0,
        jet_pt: str = '',
        jet_px: str = '',
        jet_py: str = '',
        jet_pz: str = '',
        jet_raw_factor: str = '',
        closure_pt: str = '',
        jet_eta: str = '',
        jet_phi: str = '',
        calibrated: bool = False,
        write_closure: bool = False,
        closure_tolerance: float = 0.25,
        closure_range: Sequence[float] | float = [],
        calibration_limit: float = 10.0,
        axis_tolerance: float = 0.4,
        width_limit: float = 0.9,
        pt_limit: float = 14000.0,
        pt_floor: float = 1.0,
        needs_photons: bool = False,
        in_jets_indices: Sequence[str] | str = [],
        in_jets_counts: Sequence[str] | str = [],
    ) -> None: ...

class JetSelection(_Algorithm):
    """Keeps the jets whose axes pass cuts. The pt that it cuts on is the branch axisPt. It drops no events.

    Args:
        jets: The jets to choose from.
        pt_min: Keep jets with at least this pt. It must be at least 0 (GeV).
        pt_max: Keep jets with pt below this. It must be above 0 (GeV).
        eta_max: Keep jets with |η| below this. It must be above 0.
        rapidity_max: Keep jets with |y| below this. It must be above 0.
        jets_max: Keep at most this many jets per event, the first in the input's order; 0 keeps all. It must be at least 0.
        leading_pt_min: Keep no jet of an event unless the hardest jet that passes has at least this pt. It must be at least 0 (GeV).
        balance_max: If this is finite, keep no jet of an event unless two pass, and the two hardest have pt₁ / pt₂ at most this. It must be at least 1.
    """

    pt_min: float
    """Keep jets with at least this pt. It must be at least 0 (GeV)."""
    pt_max: float
    """Keep jets with pt below this. It must be above 0 (GeV)."""
    eta_max: float
    """Keep jets with |η| below this. It must be above 0."""
    rapidity_max: float
    """Keep jets with |y| below this. It must be above 0."""
    jets_max: int
    """Keep at most this many jets per event, the first in the input's order; 0 keeps all. It must be at least 0."""
    leading_pt_min: float
    """Keep no jet of an event unless the hardest jet that passes has at least this pt. It must be at least 0 (GeV)."""
    balance_max: float
    """If this is finite, keep no jet of an event unless two pass, and the two hardest have pt₁ / pt₂ at most this. It must be at least 1."""

    def __init__(self, name: str, jets: _Component | str, /, *,
        pt_min: float = 0.0,
        pt_max: float = ...,
        eta_max: float = ...,
        rapidity_max: float = ...,
        jets_max: int = 0,
        leading_pt_min: float = 0.0,
        balance_max: float = ...,
    ) -> None: ...

class JetUncertainty(_Algorithm):
    """A systematic variation of the jet energy scale by a relative uncertainty δ from correctionlib: each jet's axis is scaled by 1 + sigmas × δ, and everything downstream is computed once more.

    Args:
        jets: The jets to vary, after any correction.
        file: A file of correctionlib, as .json or .json.gz.
        correction: The name of a correction or a compound one in it.
        arguments: The correction's inputs, as for JetCorrection, but without columns.
        sigmas: The shift in units of δ: 1 is up, and −1 is down. It must be at least -10 and at most 10.
    """

    file: str | PathLike[str]
    """A file of correctionlib, as .json or .json.gz."""
    correction: str
    """The name of a correction or a compound one in it."""
    arguments: Sequence[str] | str
    """The correction's inputs, as for JetCorrection, but without columns."""
    sigmas: float
    """The shift in units of δ: 1 is up, and −1 is down. It must be at least -10 and at most 10."""

    def __init__(self, name: str, jets: _Component | str, /, *,
        file: str | PathLike[str] = '',
        correction: str = '',
        arguments: Sequence[str] | str = [],
        sigmas: float = 1.0,
    ) -> None: ...

class JetVariation(_Algorithm):
    """A systematic variation of jets: everything downstream of them is computed once more, with the jets changed.

    Args:
        jets: The jets to vary.
        seed: A number that identifies the event; in a job, the column Input_seed.
        tracking_efficiency: The probability that a charged particle is kept. It must be at least 0 and at most 1.
        charged_scale: A factor on charged particles' momenta. It must be at least 0.01 and at most 100.
        photon_scale: A factor on photons' momenta. It must be at least 0.01 and at most 100.
        neutral_hadron_scale: A factor on neutral hadrons' momenta. It must be at least 0.01 and at most 100.
        particle_scale: A factor on all particles' momenta. It must be at least 0.01 and at most 100.
        angular_smearing: The width of a Gaussian step in each particle's rapidity and azimuth. It must be at least 0 and at most 1.
        jet_scale: A factor on the jet's axis, which cuts and bins use. It leaves the constituents alone. It must be at least 0.01 and at most 100.
    """

    tracking_efficiency: float
    """The probability that a charged particle is kept. It must be at least 0 and at most 1."""
    charged_scale: float
    """A factor on charged particles' momenta. It must be at least 0.01 and at most 100."""
    photon_scale: float
    """A factor on photons' momenta. It must be at least 0.01 and at most 100."""
    neutral_hadron_scale: float
    """A factor on neutral hadrons' momenta. It must be at least 0.01 and at most 100."""
    particle_scale: float
    """A factor on all particles' momenta. It must be at least 0.01 and at most 100."""
    angular_smearing: float
    """The width of a Gaussian step in each particle's rapidity and azimuth. It must be at least 0 and at most 1."""
    jet_scale: float
    """A factor on the jet's axis, which cuts and bins use. It leaves the constituents alone. It must be at least 0.01 and at most 100."""

    def __init__(self, name: str, jets: _Component | str, seed: _Component | str, /, *,
        tracking_efficiency: float = 1.0,
        charged_scale: float = 1.0,
        photon_scale: float = 1.0,
        neutral_hadron_scale: float = 1.0,
        particle_scale: float = 1.0,
        angular_smearing: float = 0.0,
        jet_scale: float = 1.0,
    ) -> None: ...

class Jets(_Component):
    """Reads jets in the layout that the input's branches show, or in the one that its properties describe.

    With `pt` or `px` set, the properties are the whole description. Otherwise they amend the recognised one.

    Args:
        collection: Which jets to read; by default the large-radius ones, or the only ones.
        whole_event: Whether to read all particles of an event as one jet, for JetFinder.
        pt: The particles' pt, with eta and phi. For several collections, give a list in each property.
        eta: The particles' pseudorapidity.
        phi: The particles' azimuth, in any range.
        px: The particles' px, with py and pz, in place of pt, eta and phi.
        py: The particles' py.
        pz: The particles' pz.
        p: The particles' |p| = pt cosh η, in place of pt. For massless particles, give their energy.
        q_over_p: The tracks' charge over |p|, in place of pt and charge.
        theta: The particles' polar angle, in place of η = −ln tan(θ / 2).
        energy: The particles' energy. It is kept even where E < |p|.
        mass: The particles' mass, in place of the energy. A negative mass counts as 0.
        weight: A factor on each four-momentum, such as the PUPPI weight.
        assumed_mass: The particles' mass, where no column has the mass or the energy. It must be at least 0 and at most 1000 (GeV).
        unit: The unit of the stored momenta of particles and jets.
        charge: The particles' charge. It comes before the id in deciding a particle's kind.
        pdg_id: The particles' PDG id, which also gives the charge if no column does.
        is_photon: A flag for photons, in place of the id. Other neutral particles are hadrons.
        is_electron: A flag for electrons, in place of the id.
        is_muon: A flag for muons, in place of the id.
        neutrals: The kind of each collection's neutral particles, where no column gives it.
        photon_ids: The ids that mean a photon. It must be at least 0.
        charge_unit: The stored charge of a proton. It must be above 0.
        assumed_charge: The particles' charge, where no column gives it. With 1, tracks of unknown sign count as charged. It must be at least -1 and at most 1.
        status: The generator's status. Only particles with status 1, the final state, are read.
        is_pileup: A flag for generated particles from pile-up, which are not read.
        jet_index: Link: the jet of each particle, or of each row of a link table; negative for none. With no link at all, nested columns hold an array per jet, and flat columns hold one jet.
        counts: Link: the number of particles per jet. The jets' particles follow one another, or each jet starts at its begin, or at the start of its own array.
        begin: Link: the position of each jet's first particle, with end or counts.
        end: The position after each jet's last particle, with begin.
        particle_index: A list of particles' positions, to which jet_index, counts or begin then refer. With none of those, it is the link, and holds an array per jet.
        particle_collection: The id of the collection to which each position in particle_index refers.
        collection_ids: The id of each collection of particles, for particle_collection.
        references: Link: each jet's TRefArray.
        unique_id: The particles' fUniqueID, for references.
        subjet_references: For jets that are made of other jets: the TRefArrays of each collection of those.
        subjet_unique_id: The fUniqueID of those collections, for subjet_references.
        padded: Link: each jet has its own array, or an equal share of flat ones, filled up with 0, NaN or a number such as -999.
        cone_radius: Link: each jet has the particles within this ΔR of jet_eta and jet_phi. It must be at least 0 and at most 100.
        radius: The radius with which the jets were found. With 0, a tagger estimates it from their constituents. It must be at least 0 and at most 100.
        jet_pt: The stored jets' pt. It gives the number of jets, and checks the closure.
        jet_px: The stored jets' px, with jet_py, in place of jet_pt and jet_phi.
        jet_py: The stored jets' py.
        jet_pz: The stored jets' pz, in place of jet_eta. It checks the axis.
        jet_raw_factor: The calibration in jet_pt: raw pt = jet_pt (1 - jet_raw_factor).
        closure_pt: The pt that checks the closure in place of jet_pt, which may then have another calibration. If jet_raw_factor is set, it refers to this pt.
        jet_eta: The stored jets' pseudorapidity. It checks the axis, or is the centre of a cone.
        jet_phi: The stored jets' azimuth. It checks the axis, or is the centre of a cone.
        calibrated: Whether each jet's axis is scaled to jet_pt. Cuts, bins and models then see the calibrated pt.
        write_closure: Whether to write each jet's closure.
        closure_tolerance: A file is refused if most jets have |closure - 1| above this, where closure = summed pt / stored raw pt. It must be above 0.
        closure_range: A jet with a closure outside [low, high] is marked. The default is 1 ± (1.5 closure_tolerance + 0.03), with no lower limit if closure_tolerance is above 0.25. It must be at least 0.
        calibration_limit: With closure_pt: a file is refused if, for most jets, jet_pt is further than this factor from both that pt and the raw one, or has another length. It must be above 1.
        axis_tolerance: A jet is marked if its summed constituents are further than this ΔR from the stored axis. It must be above 0.
        width_limit: A jet is marked if the pt-weighted RMS of its constituents' ΔR from their centre is above this, unless the stored pt confirms it. It must be above 0.
        pt_limit: A jet above this pt is marked. MeV that are read as GeV give such jets. It must be above 0 (GeV).
        pt_floor: With the unit MeV, a jet of n constituents is marked if its pt is below this times n / 7, a factor that is kept between 1 and 14. GeV that are read as MeV give such jets. It must be at least 0 (GeV).
        needs_photons: Whether a file is refused if pdg_id calls none of its neutral particles a photon.
        in_jets_indices: For whole events: columns with the positions of the stored jets' particles. A file is refused if it has no others.
        in_jets_counts: Like in_jets_indices, but with the stored jets' numbers of particles.
    """

    collection: str
    """Which jets to read; by default the large-radius ones, or the only ones."""
    whole_event: bool
    """Whether to read all particles of an event as one jet, for JetFinder."""
    pt: Sequence[str] | str
    """The particles' pt, with eta and phi. For several collections, give a list in each property."""
    eta: Sequence[str] | str
    """The particles' pseudorapidity."""
    phi: Sequence[str] | str
    """The particles' azimuth, in any range."""
    px: Sequence[str] | str
    """The particles' px, with py and pz, in place of pt, eta and phi."""
    py: Sequence[str] | str
    """The particles' py."""
    pz: Sequence[str] | str
    """The particles' pz."""
    p: Sequence[str] | str
    """The particles' |p| = pt cosh η, in place of pt. For massless particles, give their energy."""
    q_over_p: Sequence[str] | str
    """The tracks' charge over |p|, in place of pt and charge."""
    theta: Sequence[str] | str
    """The particles' polar angle, in place of η = −ln tan(θ / 2)."""
    energy: Sequence[str] | str
    """The particles' energy. It is kept even where E < |p|."""
    mass: Sequence[str] | str
    """The particles' mass, in place of the energy. A negative mass counts as 0."""
    weight: Sequence[str] | str
    """A factor on each four-momentum, such as the PUPPI weight."""
    assumed_mass: float
    """The particles' mass, where no column has the mass or the energy. It must be at least 0 and at most 1000 (GeV)."""
    unit: Literal['GeV', 'MeV']
    """The unit of the stored momenta of particles and jets."""
    charge: Sequence[str] | str
    """The particles' charge. It comes before the id in deciding a particle's kind."""
    pdg_id: Sequence[str] | str
    """The particles' PDG id, which also gives the charge if no column does."""
    is_photon: Sequence[str] | str
    """A flag for photons, in place of the id. Other neutral particles are hadrons."""
    is_electron: Sequence[str] | str
    """A flag for electrons, in place of the id."""
    is_muon: Sequence[str] | str
    """A flag for muons, in place of the id."""
    neutrals: Sequence[Literal['unknown', 'photon', 'neutral_hadron']] | Literal['unknown', 'photon', 'neutral_hadron']
    """The kind of each collection's neutral particles, where no column gives it."""
    photon_ids: Sequence[int] | int
    """The ids that mean a photon. It must be at least 0."""
    charge_unit: float
    """The stored charge of a proton. It must be above 0."""
    assumed_charge: int
    """The particles' charge, where no column gives it. With 1, tracks of unknown sign count as charged. It must be at least -1 and at most 1."""
    status: Sequence[str] | str
    """The generator's status. Only particles with status 1, the final state, are read."""
    is_pileup: Sequence[str] | str
    """A flag for generated particles from pile-up, which are not read."""
    jet_index: str
    """Link: the jet of each particle, or of each row of a link table; negative for none. With no link at all, nested columns hold an array per jet, and flat columns hold one jet."""
    counts: str
    """Link: the number of particles per jet. The jets' particles follow one another, or each jet starts at its begin, or at the start of its own array."""
    begin: str
    """Link: the position of each jet's first particle, with end or counts."""
    end: str
    """The position after each jet's last particle, with begin."""
    particle_index: str
    """A list of particles' positions, to which jet_index, counts or begin then refer. With none of those, it is the link, and holds an array per jet."""
    particle_collection: str
    """The id of the collection to which each position in particle_index refers."""
    collection_ids: Sequence[float] | float
    """The id of each collection of particles, for particle_collection."""
    references: str
    """Link: each jet's TRefArray."""
    unique_id: Sequence[str] | str
    """The particles' fUniqueID, for references."""
    subjet_references: Sequence[str] | str
    """For jets that are made of other jets: the TRefArrays of each collection of those."""
    subjet_unique_id: Sequence[str] | str
    """The fUniqueID of those collections, for subjet_references."""
    padded: bool
    """Link: each jet has its own array, or an equal share of flat ones, filled up with 0, NaN or a number such as -999."""
    cone_radius: float
    """Link: each jet has the particles within this ΔR of jet_eta and jet_phi. It must be at least 0 and at most 100."""
    radius: float
    """The radius with which the jets were found. With 0, a tagger estimates it from their constituents. It must be at least 0 and at most 100."""
    jet_pt: str
    """The stored jets' pt. It gives the number of jets, and checks the closure."""
    jet_px: str
    """The stored jets' px, with jet_py, in place of jet_pt and jet_phi."""
    jet_py: str
    """The stored jets' py."""
    jet_pz: str
    """The stored jets' pz, in place of jet_eta. It checks the axis."""
    jet_raw_factor: str
    """The calibration in jet_pt: raw pt = jet_pt (1 - jet_raw_factor)."""
    closure_pt: str
    """The pt that checks the closure in place of jet_pt, which may then have another calibration. If jet_raw_factor is set, it refers to this pt."""
    jet_eta: str
    """The stored jets' pseudorapidity. It checks the axis, or is the centre of a cone."""
    jet_phi: str
    """The stored jets' azimuth. It checks the axis, or is the centre of a cone."""
    calibrated: bool
    """Whether each jet's axis is scaled to jet_pt. Cuts, bins and models then see the calibrated pt."""
    write_closure: bool
    """Whether to write each jet's closure."""
    closure_tolerance: float
    """A file is refused if most jets have |closure - 1| above this, where closure = summed pt / stored raw pt. It must be above 0."""
    closure_range: Sequence[float] | float
    """A jet with a closure outside [low, high] is marked. The default is 1 ± (1.5 closure_tolerance + 0.03), with no lower limit if closure_tolerance is above 0.25. It must be at least 0."""
    calibration_limit: float
    """With closure_pt: a file is refused if, for most jets, jet_pt is further than this factor from both that pt and the raw one, or has another length. It must be above 1."""
    axis_tolerance: float
    """A jet is marked if its summed constituents are further than this ΔR from the stored axis. It must be above 0."""
    width_limit: float
    """A jet is marked if the pt-weighted RMS of its constituents' ΔR from their centre is above this, unless the stored pt confirms it. It must be above 0."""
    pt_limit: float
    """A jet above this pt is marked. MeV that are read as GeV give such jets. It must be above 0 (GeV)."""
    pt_floor: float
    """With the unit MeV, a jet of n constituents is marked if its pt is below this times n / 7, a factor that is kept between 1 and 14. GeV that are read as MeV give such jets. It must be at least 0 (GeV)."""
    needs_photons: bool
    """Whether a file is refused if pdg_id calls none of its neutral particles a photon."""
    in_jets_indices: Sequence[str] | str
    """For whole events: columns with the positions of the stored jets' particles. A file is refused if it has no others."""
    in_jets_counts: Sequence[str] | str
    """Like in_jets_indices, but with the stored jets' numbers of particles."""

    def __init__(self, name: str, /, *,
        collection: str = '',
        whole_event: bool = False,
        pt: Sequence[str] | str = [],
        eta: Sequence[str] | str = [],
        phi: Sequence[str] | str = [],
        px: Sequence[str] | str = [],
        py: Sequence[str] | str = [],
        pz: Sequence[str] | str = [],
        p: Sequence[str] | str = [],
        q_over_p: Sequence[str] | str = [],
        theta: Sequence[str] | str = [],
        energy: Sequence[str] | str = [],
        mass: Sequence[str] | str = [],
        weight: Sequence[str] | str = [],
        assumed_mass: float = 0.0,
        unit: Literal['GeV', 'MeV'] = 'GeV',
        charge: Sequence[str] | str = [],
        pdg_id: Sequence[str] | str = [],
        is_photon: Sequence[str] | str = [],
        is_electron: Sequence[str] | str = [],
        is_muon: Sequence[str] | str = [],
        neutrals: Sequence[Literal['unknown', 'photon', 'neutral_hadron']] | Literal['unknown', 'photon', 'neutral_hadron'] = [],
        photon_ids: Sequence[int] | int = [22],
        charge_unit: float = 1.0,
        assumed_charge: int = 0,
        status: Sequence[str] | str = [],
        is_pileup: Sequence[str] | str = [],
        jet_index: str = '',
        counts: str = '',
        begin: str = '',
        end: str = '',
        particle_index: str = '',
        particle_collection: str = '',
        collection_ids: Sequence[float] | float = [],
        references: str = '',
        unique_id: Sequence[str] | str = [],
        subjet_references: Sequence[str] | str = [],
        subjet_unique_id: Sequence[str] | str = [],
        padded: bool = False,
        cone_radius: float = 0.0,
        radius: float = 0.0,
        jet_pt: str = '',
        jet_px: str = '',
        jet_py: str = '',
        jet_pz: str = '',
        jet_raw_factor: str = '',
        closure_pt: str = '',
        jet_eta: str = '',
        jet_phi: str = '',
        calibrated: bool = False,
        write_closure: bool = False,
        closure_tolerance: float = 0.25,
        closure_range: Sequence[float] | float = [],
        calibration_limit: float = 10.0,
        axis_tolerance: float = 0.4,
        width_limit: float = 0.9,
        pt_limit: float = 14000.0,
        pt_floor: float = 1.0,
        needs_photons: bool = False,
        in_jets_indices: Sequence[str] | str = [],
        in_jets_counts: Sequence[str] | str = [],
    ) -> None: ...

class LikelihoodTagger(_Algorithm):
    """Scores each jet by the log-likelihood ratio of its primary Lund plane (arXiv:1807.04758, Eq. 16).

    Args:
        lund: The declustered jets.
        model: The shipped model "w", or the path of a trained one.
        terms: Whether to write the terms of the score.
        contributions: Whether to write what each emission adds to the score.
        allow_other_chain: Whether to use a model that was trained with different preprocessing.
        extrapolate: Whether to score jets outside the pt range and the jet radii that the model is for.
    """

    model: str | PathLike[str]
    """The shipped model "w", or the path of a trained one."""
    terms: bool
    """Whether to write the terms of the score."""
    contributions: bool
    """Whether to write what each emission adds to the score."""
    allow_other_chain: bool
    """Whether to use a model that was trained with different preprocessing."""
    extrapolate: bool
    """Whether to score jets outside the pt range and the jet radii that the model is for."""

    def __init__(self, name: str, lund: _Component | str, /, *,
        model: str | PathLike[str] = 'w',
        terms: bool = False,
        contributions: bool = False,
        allow_other_chain: bool = False,
        extrapolate: bool = False,
    ) -> None: ...

class LikelihoodTrainer(_Algorithm):
    """Fills the tables of a LikelihoodTagger. The outputs of signal and background jobs, joined by hadd, are its model.

    Args:
        lund: The declustered jets.
        weight: The event weight; in a job, the column Input_weight.
        sample: The class of this job's jets.
        pt_edges: The edges in the pt of the jet's axis. Each bin has tables of its own. It must be at least 0 and at most 1e+06 (GeV).
        leading: The leading emission is the first above z_cut, the one above it with the largest pt(a) pt(b) Δ², or the one with a large z whose pt(a) pt(b) Δ² is nearest to the square of reference_mass.
        z_cut: The z that a leading emission must exceed. It must be at least 1e-06 and at most 0.5.
        reference_mass: The mass of the signal particle. It must be at least 0.001 and at most 1e+06 (GeV).
        kt_min: Softer emissions are ignored, in tagging too. It must be at least 0 and at most 1e+06 (GeV).
        secondary: Whether the leading emission's own plane counts too.
        first_pass: A model with a secondary plane. The job then fills only the map that joins its two likelihoods.
        mass_step: The bin width in the leading emission's ln m. It must be at least 0.001 and at most 10.
        mass_window: Two masses. The likelihood then knows only whether the leading emission's is between them. It must be at least 0 and at most 1e+06 (GeV).
        z_step: The bin width in the leading emission's ln z. It must be at least 0.001 and at most 10.
        angle_step: The bin width in the leading emission's ln(1/Δ). It must be at least 0.001 and at most 10.
        plane_step: The bin width in the other emissions' ln(1/Δ) and ln kt. It must be at least 0.001 and at most 10.
    """

    sample: Literal['signal', 'background']
    """The class of this job's jets."""
    pt_edges: Sequence[float] | float
    """The edges in the pt of the jet's axis. Each bin has tables of its own. It must be at least 0 and at most 1e+06 (GeV)."""
    leading: Literal['mmdt', 'dot_mmdt', 'mass']
    """The leading emission is the first above z_cut, the one above it with the largest pt(a) pt(b) Δ², or the one with a large z whose pt(a) pt(b) Δ² is nearest to the square of reference_mass."""
    z_cut: float
    """The z that a leading emission must exceed. It must be at least 1e-06 and at most 0.5."""
    reference_mass: float
    """The mass of the signal particle. It must be at least 0.001 and at most 1e+06 (GeV)."""
    kt_min: float
    """Softer emissions are ignored, in tagging too. It must be at least 0 and at most 1e+06 (GeV)."""
    secondary: bool
    """Whether the leading emission's own plane counts too."""
    first_pass: str | PathLike[str]
    """A model with a secondary plane. The job then fills only the map that joins its two likelihoods."""
    mass_step: float
    """The bin width in the leading emission's ln m. It must be at least 0.001 and at most 10."""
    mass_window: Sequence[float] | float
    """Two masses. The likelihood then knows only whether the leading emission's is between them. It must be at least 0 and at most 1e+06 (GeV)."""
    z_step: float
    """The bin width in the leading emission's ln z. It must be at least 0.001 and at most 10."""
    angle_step: float
    """The bin width in the leading emission's ln(1/Δ). It must be at least 0.001 and at most 10."""
    plane_step: float
    """The bin width in the other emissions' ln(1/Δ) and ln kt. It must be at least 0.001 and at most 10."""

    def __init__(self, name: str, lund: _Component | str, weight: _Component | str, /, *,
        sample: Literal['signal', 'background'] = 'signal',
        pt_edges: Sequence[float] | float = ...,
        leading: Literal['mmdt', 'dot_mmdt', 'mass'] = 'mmdt',
        z_cut: float = 0.025,
        reference_mass: float = 80.4,
        kt_min: float = 0.0,
        secondary: bool = False,
        first_pass: str | PathLike[str] = '',
        mass_step: float = 0.025,
        mass_window: Sequence[float] | float = [],
        z_step: float = 0.2,
        angle_step: float = 0.5,
        plane_step: float = 0.2,
    ) -> None: ...

class LuminosityBlockFilter(_Algorithm):
    """Keeps the events in some ranges of luminosity blocks. LuminosityMask reads the ranges from a file.

    Args:
        run: The column of the run number.
        block: The column of the luminosity block.
        ranges: Three numbers for each range: the run, its first block and its last block. It must be at least 0.
    """

    ranges: Sequence[float] | float
    """Three numbers for each range: the run, its first block and its last block. It must be at least 0."""

    def __init__(self, name: str, run: _Component | str, block: _Component | str, /, *,
        ranges: Sequence[float] | float = [],
    ) -> None: ...

class LuminosityMask(_Component):
    """Keeps the events in certified luminosity blocks. In a job with samples, only the data run it.

    Args:
        file: CMS's JSON of certified blocks, or ATLAS's good-runs list.
        run: The column of the run number; by default CMS's or ATLAS's.
        block: The column of the luminosity block; by default CMS's or ATLAS's.
    """

    file: str | PathLike[str]
    """CMS's JSON of certified blocks, or ATLAS's good-runs list."""
    run: str
    """The column of the run number; by default CMS's or ATLAS's."""
    block: str
    """The column of the luminosity block; by default CMS's or ATLAS's."""

    def __init__(self, name: str, file: str | PathLike[str], *,
        run: str = '',
        block: str = '',
    ) -> None: ...

class LundDeclusterer(_Algorithm):
    """Reclusters each jet and lists its emissions: the primary Lund plane, and on request the other planes.

    Args:
        jets: The jets to decluster.
        algorithm: The reclustering, with unbounded radius and E-scheme recombination.
        kinematics: With ee, the reclustering is by energies and angles, Δ is the opening angle θ, kt = |p(b)| sin θ, z is the share of |p|, κ = z sin θ, and ψ adds up the angles between the planes of successive splittings.
        planes: How deep to go: secondary adds the plane of each primary emission, and all gives the full tree.
        kt_min: Keep emissions with at least this kt. It must be at least 0 (GeV).
        delta_min: Keep emissions with at least this Δ. It must be at least 0.
        delta_max: Keep emissions with Δ up to this. It must be above 0.
        prongs: Whether to write both prongs' momenta and multiplicities.
    """

    algorithm: Literal['cambridge', 'kt', 'antikt']
    """The reclustering, with unbounded radius and E-scheme recombination."""
    kinematics: Literal['pp', 'ee']
    """With ee, the reclustering is by energies and angles, Δ is the opening angle θ, kt = |p(b)| sin θ, z is the share of |p|, κ = z sin θ, and ψ adds up the angles between the planes of successive splittings."""
    planes: Literal['primary', 'secondary', 'all']
    """How deep to go: secondary adds the plane of each primary emission, and all gives the full tree."""
    kt_min: float
    """Keep emissions with at least this kt. It must be at least 0 (GeV)."""
    delta_min: float
    """Keep emissions with at least this Δ. It must be at least 0."""
    delta_max: float
    """Keep emissions with Δ up to this. It must be above 0."""
    prongs: bool
    """Whether to write both prongs' momenta and multiplicities."""

    def __init__(self, name: str, jets: _Component | str, /, *,
        algorithm: Literal['cambridge', 'kt', 'antikt'] = 'cambridge',
        kinematics: Literal['pp', 'ee'] = 'pp',
        planes: Literal['primary', 'secondary', 'all'] = 'primary',
        kt_min: float = 0.0,
        delta_min: float = 0.0,
        delta_max: float = ...,
        prongs: bool = False,
    ) -> None: ...

class LundDensity(_Algorithm):
    """Counts emissions and jets in bins of the Lund plane, with their covariance: the measured part of an unfolding.

    Args:
        lund: The declustered jets.
        weight: The event weight; in a job, the column Input_weight.
        seed: A number that identifies the event; in a job, the column Input_seed.
        radius: The R of the first axis, ln(R/Δ). It must be above 0.
        angle_edges: The edges in ln(R/Δ), or for e+e- in η + ln R. It must be at least -50 and at most 50.
        variable: The second axis: ln(kt/GeV), the same with sin Δ in place of Δ, ln κ, or ln(1/z).
        edges: The edges on the second axis. It must be at least -50 and at most 50.
        pt_edges: The edges of the bins in the pt of the jet's axis, or for e+e- in its energy. It must be at least 0 (GeV).
        plane: The primary plane, that of the leading emission, those of all primary emissions together, or every emission that the declusterer lists.
        z_cut: The leading emission is the first with a larger z. It must be at least 0 and at most 0.5.
        replicas: The number of bootstrap replicas. It must be at least 0 and at most 1000.
        folder: The output's folder for its histograms. By default they are at the top.
        covariance: Whether to fill the covariance between bins, which limits their number to 4000.
    """

    radius: float
    """The R of the first axis, ln(R/Δ). It must be above 0."""
    angle_edges: Sequence[float] | float
    """The edges in ln(R/Δ), or for e+e- in η + ln R. It must be at least -50 and at most 50."""
    variable: Literal['kt', 'kt_sin', 'kappa', 'z']
    """The second axis: ln(kt/GeV), the same with sin Δ in place of Δ, ln κ, or ln(1/z)."""
    edges: Sequence[float] | float
    """The edges on the second axis. It must be at least -50 and at most 50."""
    pt_edges: Sequence[float] | float
    """The edges of the bins in the pt of the jet's axis, or for e+e- in its energy. It must be at least 0 (GeV)."""
    plane: Literal['primary', 'secondary', 'every_secondary', 'all']
    """The primary plane, that of the leading emission, those of all primary emissions together, or every emission that the declusterer lists."""
    z_cut: float
    """The leading emission is the first with a larger z. It must be at least 0 and at most 0.5."""
    replicas: int
    """The number of bootstrap replicas. It must be at least 0 and at most 1000."""
    folder: str
    """The output's folder for its histograms. By default they are at the top."""
    covariance: bool
    """Whether to fill the covariance between bins, which limits their number to 4000."""

    def __init__(self, name: str, lund: _Component | str, weight: _Component | str, seed: _Component | str, /, *,
        radius: float = 1.0,
        angle_edges: Sequence[float] | float = ...,
        variable: Literal['kt', 'kt_sin', 'kappa', 'z'] = 'kt',
        edges: Sequence[float] | float = ...,
        pt_edges: Sequence[float] | float = ...,
        plane: Literal['primary', 'secondary', 'every_secondary', 'all'] = 'primary',
        z_cut: float = 0.025,
        replicas: int = 0,
        folder: str = '',
        covariance: bool = True,
    ) -> None: ...

class LundMultiplicity(_Algorithm):
    """Counts the emissions above each of several kt, on the primary plane and in the full tree.

    Args:
        lund: The declustered jets. Their whole tree counts, whatever the cuts on emissions.
        kt_min: The cuts on kt. Each gives two branches. It must be at least 0 (GeV).
    """

    kt_min: Sequence[float] | float
    """The cuts on kt. Each gives two branches. It must be at least 0 (GeV)."""

    def __init__(self, name: str, lund: _Component | str, /, *,
        kt_min: Sequence[float] | float = [1.0, 5.0],
    ) -> None: ...

class LundMultiplicityTagger(_Algorithm):
    """Scores quark against gluon jets by their number of primary emissions (arXiv:2407.04897, Eqs. 6.17 and 6.33).

    Args:
        lund: The declustered jets. Their whole tree counts, whatever the cuts on emissions.
        kt_min: The lowest kt of an emission that is counted. It must be above 0 (GeV).
        radius: The largest Δ of an emission that is counted. If the jets' radius is known to be below 0.75 times this, the expected numbers are for their radius. It must be at least 0.001 and at most 100.
        alpha_s: The coupling at the Z mass, which runs at one loop. It must be at least 0.01 and at most 1.
    """

    kt_min: float
    """The lowest kt of an emission that is counted. It must be above 0 (GeV)."""
    radius: float
    """The largest Δ of an emission that is counted. If the jets' radius is known to be below 0.75 times this, the expected numbers are for their radius. It must be at least 0.001 and at most 100."""
    alpha_s: float
    """The coupling at the Z mass, which runs at one loop. It must be at least 0.01 and at most 1."""

    def __init__(self, name: str, lund: _Component | str, /, *,
        kt_min: float = 1.0,
        radius: float = 1.0,
        alpha_s: float = 0.118,
    ) -> None: ...

class LundResponse(_Algorithm):
    """Matches jets and then emissions between detector and truth level, and fills the response, fakes and misses.

    Args:
        measured: The declustered jets at detector level.
        truth: The declustered jets at truth level.
        weight: The event weight; in a job, the column Input_weight.
        seed: A number that identifies the event; in a job, the column Input_seed.
        radius: The R of the first axis, ln(R/Δ). It must be above 0.
        angle_edges: The edges in ln(R/Δ), or for e+e- in η + ln R. It must be at least -50 and at most 50.
        variable: The second axis: ln(kt/GeV), the same with sin Δ in place of Δ, ln κ, or ln(1/z).
        edges: The edges on the second axis. It must be at least -50 and at most 50.
        pt_edges: The edges of the bins in the pt of the jet's axis, or for e+e- in its energy. It must be at least 0 (GeV).
        plane: The primary plane, that of the leading emission, those of all primary emissions together, or every emission that the declusterer lists.
        z_cut: The leading emission is the first with a larger z. It must be at least 0 and at most 0.5.
        replicas: The number of bootstrap replicas. It must be at least 0 and at most 1000.
        folder: The output's folder for its histograms. By default they are at the top.
        jet_distance: The largest distance ΔR between the axes of matched jets. It must be above 0.
        emission_distance: The largest distance ΔR between the softer prongs of matched emissions. It must be above 0.
    """

    radius: float
    """The R of the first axis, ln(R/Δ). It must be above 0."""
    angle_edges: Sequence[float] | float
    """The edges in ln(R/Δ), or for e+e- in η + ln R. It must be at least -50 and at most 50."""
    variable: Literal['kt', 'kt_sin', 'kappa', 'z']
    """The second axis: ln(kt/GeV), the same with sin Δ in place of Δ, ln κ, or ln(1/z)."""
    edges: Sequence[float] | float
    """The edges on the second axis. It must be at least -50 and at most 50."""
    pt_edges: Sequence[float] | float
    """The edges of the bins in the pt of the jet's axis, or for e+e- in its energy. It must be at least 0 (GeV)."""
    plane: Literal['primary', 'secondary', 'every_secondary', 'all']
    """The primary plane, that of the leading emission, those of all primary emissions together, or every emission that the declusterer lists."""
    z_cut: float
    """The leading emission is the first with a larger z. It must be at least 0 and at most 0.5."""
    replicas: int
    """The number of bootstrap replicas. It must be at least 0 and at most 1000."""
    folder: str
    """The output's folder for its histograms. By default they are at the top."""
    jet_distance: float
    """The largest distance ΔR between the axes of matched jets. It must be above 0."""
    emission_distance: float
    """The largest distance ΔR between the softer prongs of matched emissions. It must be above 0."""

    def __init__(self, name: str, measured: _Component | str, truth: _Component | str, weight: _Component | str, seed: _Component | str, /, *,
        radius: float = 1.0,
        angle_edges: Sequence[float] | float = ...,
        variable: Literal['kt', 'kt_sin', 'kappa', 'z'] = 'kt',
        edges: Sequence[float] | float = ...,
        pt_edges: Sequence[float] | float = ...,
        plane: Literal['primary', 'secondary', 'every_secondary', 'all'] = 'primary',
        z_cut: float = 0.025,
        replicas: int = 0,
        folder: str = '',
        jet_distance: float = 0.3,
        emission_distance: float = 0.1,
    ) -> None: ...

class LundReweighter(_Algorithm):
    """Weights each simulated jet by the ratio of data to simulation in the Lund planes of its subjets (arXiv:2507.07775). The weights are raw: `lundframe reweight` normalises them over the whole sample.

    Args:
        jets: The simulated jets, with all their constituents.
        quark_eta: The pseudorapidity of each quark and lepton of the hard process, in the whole event.
        quark_phi: Their azimuths.
        quark_id: Their PDG ids. All but those of leptons, 11 to 16, count as quarks.
        ratio: The ratio file: one of CMS's, or one from `lundframe reweight ratio`.
        radius: The quarks within this distance of a jet are its prongs. With 0 it is the jets' radius, or 0.8 if nothing states that. It must be at least 0 and at most 10.
        measured_pt_min: The factors of a softer subjet come from the fits in 1/pt. It must be at least 0 (GeV).
        measured_pt_max: The factors of a subjet with this pt or more come from those fits too. It must be above 0 (GeV).
        toys: The number of toys of each kind. It must be at least 0 and at most 1000.
        seed: The seed of the toys, which are the same for every jet and job. It must be at least 0.
    """

    ratio: str | PathLike[str]
    """The ratio file: one of CMS's, or one from `lundframe reweight ratio`."""
    radius: float
    """The quarks within this distance of a jet are its prongs. With 0 it is the jets' radius, or 0.8 if nothing states that. It must be at least 0 and at most 10."""
    measured_pt_min: float
    """The factors of a softer subjet come from the fits in 1/pt. It must be at least 0 (GeV)."""
    measured_pt_max: float
    """The factors of a subjet with this pt or more come from those fits too. It must be above 0 (GeV)."""
    toys: int
    """The number of toys of each kind. It must be at least 0 and at most 1000."""
    seed: int
    """The seed of the toys, which are the same for every jet and job. It must be at least 0."""

    def __init__(self, name: str, jets: _Component | str, quark_eta: _Component | str, quark_phi: _Component | str, quark_id: _Component | str, /, *,
        ratio: str | PathLike[str] = '',
        radius: float = 0.0,
        measured_pt_min: float = 15.0,
        measured_pt_max: float = 350.0,
        toys: int = 100,
        seed: int = 1,
    ) -> None: ...

class NSubjettiness(_Algorithm):
    """N-subjettiness (arXiv:1011.2268) for every N up to n_max, and the ratios of successive ones.

    Args:
        jets: The jets, groomed or not.
        axes: The axes are exclusive kt subjets, with E-scheme or winner-take-all recombination.
        one_pass: Whether the axes then move to the nearest minimum of tau.
        n_max: The largest number N of axes. It must be at least 1 and at most 20.
        beta: The power of a constituent's distance from its axis. It must be at least 0.01 and at most 10.
        radius: The unit of distance, usually the jets' radius. It must be at least 0.001 and at most 100.
    """

    axes: Literal['kt', 'wta_kt']
    """The axes are exclusive kt subjets, with E-scheme or winner-take-all recombination."""
    one_pass: bool
    """Whether the axes then move to the nearest minimum of tau."""
    n_max: int
    """The largest number N of axes. It must be at least 1 and at most 20."""
    beta: float
    """The power of a constituent's distance from its axis. It must be at least 0.01 and at most 10."""
    radius: float
    """The unit of distance, usually the jets' radius. It must be at least 0.001 and at most 100."""

    def __init__(self, name: str, jets: _Component | str, /, *,
        axes: Literal['kt', 'wta_kt'] = 'wta_kt',
        one_pass: bool = False,
        n_max: int = 3,
        beta: float = 1.0,
        radius: float = 1.0,
    ) -> None: ...

class OnnxTagger(_Algorithm):
    """Scores each jet with a network or a boosted decision tree from an ONNX file, which states its own features.

    Args:
        lund: The declustered jets.
        model: The path of a model, or a shipped one: boosted_tree, w_tree, w_lstm, w_bdt, top_tree or quark_tree.
        allow_other_chain: Whether to use a model that was trained with different preprocessing.
        extrapolate: Whether to score jets outside the pt range and the jet radii that the model is for.
        signal: Which signal of a multi-class model to score; by default its first.
    """

    model: str | PathLike[str]
    """The path of a model, or a shipped one: boosted_tree, w_tree, w_lstm, w_bdt, top_tree or quark_tree."""
    allow_other_chain: bool
    """Whether to use a model that was trained with different preprocessing."""
    extrapolate: bool
    """Whether to score jets outside the pt range and the jet radii that the model is for."""
    signal: str
    """Which signal of a multi-class model to score; by default its first."""

    def __init__(self, name: str, lund: _Component | str, /, *,
        model: str | PathLike[str] = 'w_tree',
        allow_other_chain: bool = False,
        extrapolate: bool = False,
        signal: str = '',
    ) -> None: ...

class ParticleSelection(_Algorithm):
    """Keeps the constituents within cuts. Every jet keeps its row.

    Args:
        jets: The jets whose constituents to choose from.
        pt_min: Keep constituents with at least this pt. It must be at least 0 (GeV).
        eta_max: Keep constituents with |η| below this. It must be above 0.
        charged_only: Whether to drop neutral particles.
        kinds: Keep constituents of these kinds. An empty list keeps all.
    """

    pt_min: float
    """Keep constituents with at least this pt. It must be at least 0 (GeV)."""
    eta_max: float
    """Keep constituents with |η| below this. It must be above 0."""
    charged_only: bool
    """Whether to drop neutral particles."""
    kinds: Sequence[Literal['unknown', 'charged_hadron', 'electron', 'muon', 'photon', 'neutral_hadron', 'neutrino']] | Literal['unknown', 'charged_hadron', 'electron', 'muon', 'photon', 'neutral_hadron', 'neutrino']
    """Keep constituents of these kinds. An empty list keeps all."""

    def __init__(self, name: str, jets: _Component | str, /, *,
        pt_min: float = 0.0,
        eta_max: float = ...,
        charged_only: bool = False,
        kinds: Sequence[Literal['unknown', 'charged_hadron', 'electron', 'muon', 'photon', 'neutral_hadron', 'neutrino']] | Literal['unknown', 'charged_hadron', 'electron', 'muon', 'photon', 'neutral_hadron', 'neutrino'] = [],
    ) -> None: ...

class PileupTrackRemover(_Algorithm):
    """Removes the charged particles that the input marks as coming from a pile-up vertex, which is also called charged-hadron subtraction. Every jet keeps its row and its axis.

    Args:
        jets: Jets or a whole event.
        marks: A whole number or a flag for each of the input's particles, or at least up to the last charged one.
        pileup_marks: The marks that mean a pile-up vertex; a flag that is set is 1.
    """

    pileup_marks: Sequence[int] | int
    """The marks that mean a pile-up vertex; a flag that is set is 1."""

    def __init__(self, name: str, jets: _Component | str, marks: _Component | str, /, *,
        pileup_marks: Sequence[int] | int = [1],
    ) -> None: ...

class RecursiveSoftDrop(_Algorithm):
    """Grooms each jet by recursive soft drop (arXiv:1804.03657), which goes on into both prongs of a splitting that passes.

    Args:
        lund: The declustered jets. Their whole tree counts, whatever the cuts on emissions.
        beta: A splitting passes if z > z_cut (Δ / radius)^beta. It must be at least -100 and at most 100.
        z_cut: The z that a splitting must exceed at Δ = radius. It must be at least 0.
        radius: The R0 of that condition, which is usually the jets' radius. It must be at least 0.001 and at most 100.
        n: Grooming ends when this many splittings have passed, the widest first. 1 gives soft drop, and -1 sets no limit. It must be at least -1.
        dynamic_radius: Whether the Δ of a splitting that passes becomes the R0 of its prongs.
    """

    beta: float
    """A splitting passes if z > z_cut (Δ / radius)^beta. It must be at least -100 and at most 100."""
    z_cut: float
    """The z that a splitting must exceed at Δ = radius. It must be at least 0."""
    radius: float
    """The R0 of that condition, which is usually the jets' radius. It must be at least 0.001 and at most 100."""
    n: int
    """Grooming ends when this many splittings have passed, the widest first. 1 gives soft drop, and -1 sets no limit. It must be at least -1."""
    dynamic_radius: bool
    """Whether the Δ of a splitting that passes becomes the R0 of its prongs."""

    def __init__(self, name: str, lund: _Component | str, /, *,
        beta: float = 1.0,
        z_cut: float = 0.05,
        radius: float = 1.0,
        n: int = -1,
        dynamic_radius: bool = False,
    ) -> None: ...

class ResponseFiller(_Algorithm):
    """Fills the response, fakes and misses of each histogram of a HistogramFiller. An option file writes it as Responses.

    Args:
        measured: The HistogramFiller at detector level, whose axes and bins of pt the properties repeat.
        truth: The HistogramFiller at truth level, with the same bins.
        weight: The event weight; in a job, the column Input_weight.
        seed: A number that identifies the event; in a job, the column Input_seed.
        histograms: For each axis, the name of its histogram. The axes of a histogram follow each other.
        columns: For each axis, the column with its values.
        per: For each axis, what its column has one value for.
        transforms: For each axis, the function f of its coordinate x = f(value / divisor).
        divisors: For each axis, that divisor. It must be above 0.
        bins: For each axis, its number of bins. It must be at least 1.
        edges: The edges in x of all the axes, one axis after another. It must be at least -1e+30 and at most 1e+30.
        pt_edges: The edges of the bins in the pt of the jet's axis, or for e+e- in its energy. It must be at least 0 (GeV).
        plane: The primary plane, that of the leading emission, those of all primary emissions together, or every emission that the declusterer lists.
        z_cut: The leading emission is the first with a larger z. It must be at least 0 and at most 0.5.
        replicas: The number of bootstrap replicas. It must be at least 0 and at most 1000.
        folder: The output's folder for its histograms. By default they are at the top.
        jet_distance: The largest distance ΔR between the axes of matched jets. It must be above 0.
        emission_distance: The largest distance ΔR between the softer prongs of matched emissions. It must be above 0.
    """

    histograms: Sequence[str] | str
    """For each axis, the name of its histogram. The axes of a histogram follow each other."""
    columns: Sequence[str] | str
    """For each axis, the column with its values."""
    per: Sequence[Literal['jet', 'emission']] | Literal['jet', 'emission']
    """For each axis, what its column has one value for."""
    transforms: Sequence[Literal['none', 'ln', 'minus_ln', 'log10', 'abs']] | Literal['none', 'ln', 'minus_ln', 'log10', 'abs']
    """For each axis, the function f of its coordinate x = f(value / divisor)."""
    divisors: Sequence[float] | float
    """For each axis, that divisor. It must be above 0."""
    bins: Sequence[int] | int
    """For each axis, its number of bins. It must be at least 1."""
    edges: Sequence[float] | float
    """The edges in x of all the axes, one axis after another. It must be at least -1e+30 and at most 1e+30."""
    pt_edges: Sequence[float] | float
    """The edges of the bins in the pt of the jet's axis, or for e+e- in its energy. It must be at least 0 (GeV)."""
    plane: Literal['primary', 'secondary', 'every_secondary', 'all']
    """The primary plane, that of the leading emission, those of all primary emissions together, or every emission that the declusterer lists."""
    z_cut: float
    """The leading emission is the first with a larger z. It must be at least 0 and at most 0.5."""
    replicas: int
    """The number of bootstrap replicas. It must be at least 0 and at most 1000."""
    folder: str
    """The output's folder for its histograms. By default they are at the top."""
    jet_distance: float
    """The largest distance ΔR between the axes of matched jets. It must be above 0."""
    emission_distance: float
    """The largest distance ΔR between the softer prongs of matched emissions. It must be above 0."""

    def __init__(self, name: str, measured: _Component | str, truth: _Component | str, weight: _Component | str, seed: _Component | str, /, *,
        histograms: Sequence[str] | str = [],
        columns: Sequence[str] | str = [],
        per: Sequence[Literal['jet', 'emission']] | Literal['jet', 'emission'] = [],
        transforms: Sequence[Literal['none', 'ln', 'minus_ln', 'log10', 'abs']] | Literal['none', 'ln', 'minus_ln', 'log10', 'abs'] = [],
        divisors: Sequence[float] | float = [],
        bins: Sequence[int] | int = [],
        edges: Sequence[float] | float = [],
        pt_edges: Sequence[float] | float = ...,
        plane: Literal['primary', 'secondary', 'every_secondary', 'all'] = 'primary',
        z_cut: float = 0.025,
        replicas: int = 0,
        folder: str = '',
        jet_distance: float = 0.3,
        emission_distance: float = 0.1,
    ) -> None: ...

class ScaleFactor(_Algorithm):
    """A factor on the event weight from correctionlib, for a job's scale_factors. Where the correction reads arrays, it is the product over their elements, and 1 if they are empty.

    Args:
        file: A file of correctionlib, as .json or .json.gz.
        correction: The name of a correction or a compound one in it.
        arguments: The correction's inputs, each as input=value. A value is a text, a number, or a column of the input or of an earlier step.
        only: In a job with samples, the one kind of sample that runs it.
    """

    file: str | PathLike[str]
    """A file of correctionlib, as .json or .json.gz."""
    correction: str
    """The name of a correction or a compound one in it."""
    arguments: Sequence[str] | str
    """The correction's inputs, each as input=value. A value is a text, a number, or a column of the input or of an earlier step."""
    only: Literal['simulation', 'data']
    """In a job with samples, the one kind of sample that runs it."""

    def __init__(self, name: str, /, *,
        file: str | PathLike[str] = '',
        correction: str = '',
        arguments: Sequence[str] | str = [],
        only: Literal['simulation', 'data'] = 'simulation',
    ) -> None: ...

class ScoreFilter(_Algorithm):
    """Keeps the events in which enough jets reach a score. A jet with no score (-999) never counts.

    Args:
        score: A tagger, or any column with a float per jet.
        score_min: The score that a jet must reach.
        jets_min: The number of jets that must reach score_min. It must be at least 1.
    """

    score_min: float
    """The score that a jet must reach."""
    jets_min: int
    """The number of jets that must reach score_min. It must be at least 1."""

    def __init__(self, name: str, score: _Component | str, /, *,
        score_min: float = 0.0,
        jets_min: int = 1,
    ) -> None: ...

class SignalScore(_Algorithm):
    """Gives the score of another signal of an OnnxTagger's multi-class model, without running the model again.

    Args:
        tagger: An OnnxTagger.
        signal: Which signal of a multi-class model to score; by default its first.
    """

    signal: str
    """Which signal of a multi-class model to score; by default its first."""

    def __init__(self, name: str, tagger: _Component | str, /, *,
        signal: str = '',
    ) -> None: ...

class SoftDrop(_Algorithm):
    """Grooms each jet by soft drop (arXiv:1402.2657), which with beta = 0 is the modified mass-drop tagger.

    Args:
        lund: The declustered jets. Their whole tree counts, whatever the cuts on emissions.
        beta: A splitting passes if z > z_cut (Δ / radius)^beta. It must be at least -100 and at most 100.
        z_cut: The z that a splitting must exceed at Δ = radius. It must be at least 0.
        radius: The R0 of that condition, which is usually the jets' radius. It must be at least 0.001 and at most 100.
        tagging: Whether a jet in which no splitting passes is left empty. Otherwise it keeps one particle.
    """

    beta: float
    """A splitting passes if z > z_cut (Δ / radius)^beta. It must be at least -100 and at most 100."""
    z_cut: float
    """The z that a splitting must exceed at Δ = radius. It must be at least 0."""
    radius: float
    """The R0 of that condition, which is usually the jets' radius. It must be at least 0.001 and at most 100."""
    tagging: bool
    """Whether a jet in which no splitting passes is left empty. Otherwise it keeps one particle."""

    def __init__(self, name: str, lund: _Component | str, /, *,
        beta: float = 0.0,
        z_cut: float = 0.1,
        radius: float = 1.0,
        tagging: bool = False,
    ) -> None: ...

class SoftKiller(_Algorithm):
    """Removes an event's softest particles, up to the pt that leaves half the cells of a grid empty (arXiv:1407.0408).

    Args:
        particles: A whole event. Its neutrinos are left alone.
        spacing: The side of a cell. A larger one gives a higher cut. It must be at least 0.05 and at most 3.
        rapidity_max: The grid covers |y| below this. The cut also applies beyond it. It must be at least 0.1 and at most 10.
        neutral_only: Whether charged particles are neither counted nor removed.
        allow_weights: Whether to accept particles that were read with weights. PUPPI's leave nearly no background.
    """

    spacing: float
    """The side of a cell. A larger one gives a higher cut. It must be at least 0.05 and at most 3."""
    rapidity_max: float
    """The grid covers |y| below this. The cut also applies beyond it. It must be at least 0.1 and at most 10."""
    neutral_only: bool
    """Whether charged particles are neither counted nor removed."""
    allow_weights: bool
    """Whether to accept particles that were read with weights. PUPPI's leave nearly no background."""

    def __init__(self, name: str, particles: _Component | str, /, *,
        spacing: float = 0.4,
        rapidity_max: float = 4.0,
        neutral_only: bool = False,
        allow_weights: bool = False,
    ) -> None: ...

class Spra(_Algorithm):
    """Subjet-particle rescaling: moves the pt of coarse calorimeter deposits onto the tracks and photons near them.

    Args:
        jets: Jets whose particles have kinds; for charged rescaling, charges are enough.
        variant: The rescaling of arXiv:1807.04758: spra1 is Eq. 20, spra2 is Eqs. 20 and 21, and charged is Eq. 22.
        hadronic_radius: The radius of the subjets in which neutral hadrons give up their pt. It must be above 0.
        electromagnetic_radius: The radius of the subjets in which, for spra2, photons then give up theirs. It must be above 0.
    """

    variant: Literal['spra1', 'spra2', 'charged']
    """The rescaling of arXiv:1807.04758: spra1 is Eq. 20, spra2 is Eqs. 20 and 21, and charged is Eq. 22."""
    hadronic_radius: float
    """The radius of the subjets in which neutral hadrons give up their pt. It must be above 0."""
    electromagnetic_radius: float
    """The radius of the subjets in which, for spra2, photons then give up theirs. It must be above 0."""

    def __init__(self, name: str, jets: _Component | str, /, *,
        variant: Literal['spra1', 'spra2', 'charged'] = 'spra1',
        hadronic_radius: float = 0.12,
        electromagnetic_radius: float = 0.03,
    ) -> None: ...

class TaggedWalk(_Algorithm):
    """Lists the emissions along the branch that holds a tagged particle, such as a heavy hadron. That branch takes the harder prong's place in every variable, so z can exceed 0.5. Whatever follows LundDeclusterer can follow this.

    Args:
        lund: The declustered jets. Their whole tree counts, whatever the cuts on emissions.
        tags: A number for each of the input's particles, which is not 0 for those that are tagged.
        planes: How deep to go: secondary adds the plane of each primary emission, and all gives the full tree.
        kt_min: Keep emissions with at least this kt. It must be at least 0 (GeV).
        delta_min: Keep emissions with at least this Δ. It must be at least 0.
        delta_max: Keep emissions with Δ up to this. It must be above 0.
        prongs: Whether to write both prongs' momenta and multiplicities.
    """

    planes: Literal['primary', 'secondary', 'all']
    """How deep to go: secondary adds the plane of each primary emission, and all gives the full tree."""
    kt_min: float
    """Keep emissions with at least this kt. It must be at least 0 (GeV)."""
    delta_min: float
    """Keep emissions with at least this Δ. It must be at least 0."""
    delta_max: float
    """Keep emissions with Δ up to this. It must be above 0."""
    prongs: bool
    """Whether to write both prongs' momenta and multiplicities."""

    def __init__(self, name: str, lund: _Component | str, tags: _Component | str, /, *,
        planes: Literal['primary', 'secondary', 'all'] = 'primary',
        kt_min: float = 0.0,
        delta_min: float = 0.0,
        delta_max: float = ...,
        prongs: bool = False,
    ) -> None: ...

class TaggerFeatures(_Algorithm):
    """Writes what an OnnxTagger would give its model, for training one.

    Args:
        lund: The declustered jets.
        features: Which tables to make of each jet.
        polynomial_degree: The degree of polynomials, as for EnergyFlowPolynomials. It must be at least 1 and at most 7.
        polynomial_beta: Their beta. It must be at least 0.01 and at most 10.
        leading: The leading emission is the first above z_cut, the one above it with the largest pt(a) pt(b) Δ², or the one with a large z whose pt(a) pt(b) Δ² is nearest to the square of reference_mass.
        z_cut: The z that a leading emission must exceed. It must be at least 1e-06 and at most 0.5.
        reference_mass: The mass of the signal particle. It must be at least 0.001 and at most 1e+06 (GeV).
        kt_min: Softer emissions are ignored, in tagging too. It must be at least 0 and at most 1e+06 (GeV).
        identification: The most that tree uses of what each particle is. It uses less if the input says less.
    """

    features: Literal['sequence', 'two_sequences', 'lund_image', 'jet_image', 'loose_d2', 'tree', 'polynomials', 'aligned_image']
    """Which tables to make of each jet."""
    polynomial_degree: int
    """The degree of polynomials, as for EnergyFlowPolynomials. It must be at least 1 and at most 7."""
    polynomial_beta: float
    """Their beta. It must be at least 0.01 and at most 10."""
    leading: Literal['mmdt', 'dot_mmdt', 'mass']
    """The leading emission is the first above z_cut, the one above it with the largest pt(a) pt(b) Δ², or the one with a large z whose pt(a) pt(b) Δ² is nearest to the square of reference_mass."""
    z_cut: float
    """The z that a leading emission must exceed. It must be at least 1e-06 and at most 0.5."""
    reference_mass: float
    """The mass of the signal particle. It must be at least 0.001 and at most 1e+06 (GeV)."""
    kt_min: float
    """Softer emissions are ignored, in tagging too. It must be at least 0 and at most 1e+06 (GeV)."""
    identification: Literal['none', 'charges', 'kinds']
    """The most that tree uses of what each particle is. It uses less if the input says less."""

    def __init__(self, name: str, lund: _Component | str, /, *,
        features: Literal['sequence', 'two_sequences', 'lund_image', 'jet_image', 'loose_d2', 'tree', 'polynomials', 'aligned_image'] = 'sequence',
        polynomial_degree: int = 5,
        polynomial_beta: float = 0.5,
        leading: Literal['mmdt', 'dot_mmdt', 'mass'] = 'mmdt',
        z_cut: float = 0.025,
        reference_mass: float = 80.4,
        kt_min: float = 0.0,
        identification: Literal['none', 'charges', 'kinds'] = 'kinds',
    ) -> None: ...

class Trimming(_Algorithm):
    """Trims each jet (arXiv:0912.1342): it keeps the small subjets that carry enough of the jet's pt.

    Args:
        lund: The declustered jets. Their whole tree counts, whatever the cuts on emissions.
        algorithm: The subjets' algorithm. Cambridge/Aachen's are read from the tree, and the others are found anew.
        radius: The subjets' radius. It must be at least 0.001 and at most 100.
        f_cut: Keep subjets with at least this share of the jet's pt. It must be at least 0 and at most 1.
    """

    algorithm: Literal['cambridge', 'kt', 'antikt']
    """The subjets' algorithm. Cambridge/Aachen's are read from the tree, and the others are found anew."""
    radius: float
    """The subjets' radius. It must be at least 0.001 and at most 100."""
    f_cut: float
    """Keep subjets with at least this share of the jet's pt. It must be at least 0 and at most 1."""

    def __init__(self, name: str, lund: _Component | str, /, *,
        algorithm: Literal['cambridge', 'kt', 'antikt'] = 'cambridge',
        radius: float = 0.2,
        f_cut: float = 0.05,
    ) -> None: ...

class TruthJets(Jets):
    """Reads the truth-level counterpart of a `Jets`, and has the same properties.

    On an input without a truth level, a job leaves it out, with all that depends on it.

    Args:
        collection: Which jets to read; by default the large-radius ones, or the only ones.
        whole_event: Whether to read all particles of an event as one jet, for JetFinder.
        pt: The particles' pt, with eta and phi. For several collections, give a list in each property.
        eta: The particles' pseudorapidity.
        phi: The particles' azimuth, in any range.
        px: The particles' px, with py and pz, in place of pt, eta and phi.
        py: The particles' py.
        pz: The particles' pz.
        p: The particles' |p| = pt cosh η, in place of pt. For massless particles, give their energy.
        q_over_p: The tracks' charge over |p|, in place of pt and charge.
        theta: The particles' polar angle, in place of η = −ln tan(θ / 2).
        energy: The particles' energy. It is kept even where E < |p|.
        mass: The particles' mass, in place of the energy. A negative mass counts as 0.
        weight: A factor on each four-momentum, such as the PUPPI weight.
        assumed_mass: The particles' mass, where no column has the mass or the energy. It must be at least 0 and at most 1000 (GeV).
        unit: The unit of the stored momenta of particles and jets.
        charge: The particles' charge. It comes before the id in deciding a particle's kind.
        pdg_id: The particles' PDG id, which also gives the charge if no column does.
        is_photon: A flag for photons, in place of the id. Other neutral particles are hadrons.
        is_electron: A flag for electrons, in place of the id.
        is_muon: A flag for muons, in place of the id.
        neutrals: The kind of each collection's neutral particles, where no column gives it.
        photon_ids: The ids that mean a photon. It must be at least 0.
        charge_unit: The stored charge of a proton. It must be above 0.
        assumed_charge: The particles' charge, where no column gives it. With 1, tracks of unknown sign count as charged. It must be at least -1 and at most 1.
        status: The generator's status. Only particles with status 1, the final state, are read.
        is_pileup: A flag for generated particles from pile-up, which are not read.
        jet_index: Link: the jet of each particle, or of each row of a link table; negative for none. With no link at all, nested columns hold an array per jet, and flat columns hold one jet.
        counts: Link: the number of particles per jet. The jets' particles follow one another, or each jet starts at its begin, or at the start of its own array.
        begin: Link: the position of each jet's first particle, with end or counts.
        end: The position after each jet's last particle, with begin.
        particle_index: A list of particles' positions, to which jet_index, counts or begin then refer. With none of those, it is the link, and holds an array per jet.
        particle_collection: The id of the collection to which each position in particle_index refers.
        collection_ids: The id of each collection of particles, for particle_collection.
        references: Link: each jet's TRefArray.
        unique_id: The particles' fUniqueID, for references.
        subjet_references: For jets that are made of other jets: the TRefArrays of each collection of those.
        subjet_unique_id: The fUniqueID of those collections, for subjet_references.
        padded: Link: each jet has its own array, or an equal share of flat ones, filled up with 0, NaN or a number such as -999.
        cone_radius: Link: each jet has the particles within this ΔR of jet_eta and jet_phi. It must be at least 0 and at most 100.
        radius: The radius with which the jets were found. With 0, a tagger estimates it from their constituents. It must be at least 0 and at most 100.
        jet_pt: The stored jets' pt. It gives the number of jets, and checks the closure.
        jet_px: The stored jets' px, with jet_py, in place of jet_pt and jet_phi.
        jet_py: The stored jets' py.
        jet_pz: The stored jets' pz, in place of jet_eta. It checks the axis.
        jet_raw_factor: The calibration in jet_pt: raw pt = jet_pt (1 - jet_raw_factor).
        closure_pt: The pt that checks the closure in place of jet_pt, which may then have another calibration. If jet_raw_factor is set, it refers to this pt.
        jet_eta: The stored jets' pseudorapidity. It checks the axis, or is the centre of a cone.
        jet_phi: The stored jets' azimuth. It checks the axis, or is the centre of a cone.
        calibrated: Whether each jet's axis is scaled to jet_pt. Cuts, bins and models then see the calibrated pt.
        write_closure: Whether to write each jet's closure.
        closure_tolerance: A file is refused if most jets have |closure - 1| above this, where closure = summed pt / stored raw pt. It must be above 0.
        closure_range: A jet with a closure outside [low, high] is marked. The default is 1 ± (1.5 closure_tolerance + 0.03), with no lower limit if closure_tolerance is above 0.25. It must be at least 0.
        calibration_limit: With closure_pt: a file is refused if, for most jets, jet_pt is further than this factor from both that pt and the raw one, or has another length. It must be above 1.
        axis_tolerance: A jet is marked if its summed constituents are further than this ΔR from the stored axis. It must be above 0.
        width_limit: A jet is marked if the pt-weighted RMS of its constituents' ΔR from their centre is above this, unless the stored pt confirms it. It must be above 0.
        pt_limit: A jet above this pt is marked. MeV that are read as GeV give such jets. It must be above 0 (GeV).
        pt_floor: With the unit MeV, a jet of n constituents is marked if its pt is below this times n / 7, a factor that is kept between 1 and 14. GeV that are read as MeV give such jets. It must be at least 0 (GeV).
        needs_photons: Whether a file is refused if pdg_id calls none of its neutral particles a photon.
        in_jets_indices: For whole events: columns with the positions of the stored jets' particles. A file is refused if it has no others.
        in_jets_counts: Like in_jets_indices, but with the stored jets' numbers of particles.
    """


    def __init__(self, name: str, measured: Jets, /, *,
        collection: str = '',
        whole_event: bool = False,
        pt: Sequence[str] | str = [],
        eta: Sequence[str] | str = [],
        phi: Sequence[str] | str = [],
        px: Sequence[str] | str = [],
        py: Sequence[str] | str = [],
        pz: Sequence[str] | str = [],
        p: Sequence[str] | str = [],
        q_over_p: Sequence[str] | str = [],
        theta: Sequence[str] | str = [],
        energy: Sequence[str] | str = [],
        mass: Sequence[str] | str = [],
        weight: Sequence[str] | str = [],
        assumed_mass: float = 0.0,
        unit: Literal['GeV', 'MeV'] = 'GeV',
        charge: Sequence[str] | str = [],
        pdg_id: Sequence[str] | str = [],
        is_photon: Sequence[str] | str = [],
        is_electron: Sequence[str] | str = [],
        is_muon: Sequence[str] | str = [],
        neutrals: Sequence[Literal['unknown', 'photon', 'neutral_hadron']] | Literal['unknown', 'photon', 'neutral_hadron'] = [],
        photon_ids: Sequence[int] | int = [22],
        charge_unit: float = 1.0,
        assumed_charge: int = 0,
        status: Sequence[str] | str = [],
        is_pileup: Sequence[str] | str = [],
        jet_index: str = '',
        counts: str = '',
        begin: str = '',
        end: str = '',
        particle_index: str = '',
        particle_collection: str = '',
        collection_ids: Sequence[float] | float = [],
        references: str = '',
        unique_id: Sequence[str] | str = [],
        subjet_references: Sequence[str] | str = [],
        subjet_unique_id: Sequence[str] | str = [],
        padded: bool = False,
        cone_radius: float = 0.0,
        radius: float = 0.0,
        jet_pt: str = '',
        jet_px: str = '',
        jet_py: str = '',
        jet_pz: str = '',
        jet_raw_factor: str = '',
        closure_pt: str = '',
        jet_eta: str = '',
        jet_phi: str = '',
        calibrated: bool = False,
        write_closure: bool = False,
        closure_tolerance: float = 0.25,
        closure_range: Sequence[float] | float = [],
        calibration_limit: float = 10.0,
        axis_tolerance: float = 0.4,
        width_limit: float = 0.9,
        pt_limit: float = 14000.0,
        pt_floor: float = 1.0,
        needs_photons: bool = False,
        in_jets_indices: Sequence[str] | str = [],
        in_jets_counts: Sequence[str] | str = [],
    ) -> None: ...

class UpDownTagger(_Algorithm):
    """Scores up against down quark jets by their charge and their number of constituents (arXiv:2407.04897, Eq. 7.34).

    Args:
        jets: The jets, with their neutral particles too.
        kappa: The jet charge is the sum of q (pt / the jet's pt)^kappa. It must be at least 0 and at most 10.
        require_charges: Whether to refuse an input that has no charges. Otherwise all of its jets get -999.
        z_variance: The ratio variance / mean^2 of the constituents' pt. With 0, only the leading terms count. It must be at least 0 and at most 100.
    """

    kappa: float
    """The jet charge is the sum of q (pt / the jet's pt)^kappa. It must be at least 0 and at most 10."""
    require_charges: bool
    """Whether to refuse an input that has no charges. Otherwise all of its jets get -999."""
    z_variance: float
    """The ratio variance / mean^2 of the constituents' pt. With 0, only the leading terms count. It must be at least 0 and at most 100."""

    def __init__(self, name: str, jets: _Component | str, /, *,
        kappa: float = 0.3,
        require_charges: bool = True,
        z_variance: float = 0.0,
    ) -> None: ...

class WeightVariation(_Algorithm):
    """A systematic variation of the event weight: each histogram is filled once more, and no jet is clustered again.

    Args:
        weight: The weight to vary, a double; in a job, the column Input_weight.
        alternative: A column with one number per event.
        relative: Whether the alternative multiplies the weight, or else replaces it.
    """

    relative: bool
    """Whether the alternative multiplies the weight, or else replaces it."""

    def __init__(self, name: str, weight: _Component | str, alternative: _Component | str, /, *,
        relative: bool = True,
    ) -> None: ...
