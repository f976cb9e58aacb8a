import awkward as ak
import numpy as np
import pytest

import lundframe
from lundframe import ConfigurationError, Jets, LundDeclusterer, TaggerFeatures


def test_the_tree_has_a_node_for_each_splitting_and_edges_within_each_jet(jets):
    flat = ak.flatten(jets)
    tree, emissions = lundframe.lund_tree(jets), lundframe.decluster(flat, planes="all")
    assert tree.counts.tolist() == (ak.num(flat) - 1).tolist()
    np.testing.assert_allclose(np.exp(tree.values[:, 4]), np.maximum(ak.flatten(emissions.kt), 1e-6), rtol=1e-5)
    parents, children = tree.edges
    assert len(children) == len(tree.values) - len(flat)
    assert np.array_equal(tree.jet[parents], tree.jet[children])
    assert np.bincount(parents).max() == 2
    assert np.all(tree.values[parents, 3] > tree.values[children, 3] - 1e-2)  # a prong is lighter than its parent
    primary = lundframe.lund_tree(flat[0], planes="primary", kt_min=1)
    assert primary.edges.T.tolist() == [[row, row + 1] for row in range(len(primary.values) - 1)] != []


def test_padding(jets):
    tree = lundframe.lund_tree(jets.mask[np.arange(len(jets)) > 0], kt_min=1)
    values, mask = tree.padded()
    assert np.array_equal(values[mask], tree.values)
    assert not values[~mask].any()
    assert np.array_equal(tree.padded(3)[0], values[:, :3])
    assert np.array_equal(tree.padded_parents()[mask], tree.parents)


def test_a_data_loader_makes_batches_of_graphs(jets):
    data = pytest.importorskip("torch.utils.data")
    tree = lundframe.lund_tree(jets)
    [batch] = data.DataLoader([9, 2], batch_size=2, collate_fn=tree.__getitem__)
    expected = lundframe.lund_tree(ak.flatten(jets)[[9, 2]])
    assert np.array_equal(batch.values, expected.values)
    assert np.array_equal(batch.edges, expected.edges)
    assert tree[[]].values.shape == (0, 5)


def test_feature_tables(jets, lund):
    features = TaggerFeatures("Features", lund, features="tree")
    nodes, links = lundframe.feature_tables(jets, features)
    written = lundframe.compute(jets, features).Features
    assert (nodes.values.shape[1], links.values.shape[1]) == (35, 4)
    assert nodes.values.ravel().tolist() == ak.flatten(written.first).tolist()
    assert nodes.counts.tolist() == links.counts.tolist() == ak.flatten(written.firstRows).tolist()
    [image] = lundframe.feature_tables(ak.flatten(jets), TaggerFeatures("Features", lund, features="lund_image"))
    assert image.padded()[0].shape == (len(nodes), 50, 50)
    with pytest.raises(ConfigurationError, match="makes no tables of features"):
        lundframe.feature_tables(jets, LundDeclusterer("Lund", Jets("LundJet")))
