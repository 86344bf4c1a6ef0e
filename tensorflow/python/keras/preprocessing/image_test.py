import numpy as np
import pytest

import tensorflow as tf

image = tf.keras.preprocessing.image
IMAGES = np.random.default_rng(0).uniform(0, 255, (6, 4, 5, 3)).astype(np.float32)


def test_a_shift_fills_the_edge():
  shifted = image.apply_affine_transform(IMAGES[0], tx=1, fill_mode="constant", cval=7)
  np.testing.assert_allclose(shifted, np.concatenate([IMAGES[0, 1:], np.full((1, 5, 3), 7)]))


def test_one_seed_distorts_images_and_masks_alike():
  generator = image.ImageDataGenerator(rotation_range=40, zoom_range=0.2, horizontal_flip=True)
  flows = (
    generator.flow(IMAGES, range(6), 4, seed=1),
    generator.flow(IMAGES[..., :1], None, 4, seed=1),
  )
  for size, (x, y), mask in zip([4, 2, 4], *flows):
    assert len(x) == size
    assert not np.allclose(x, IMAGES[y])
    np.testing.assert_array_equal(x[..., :1], mask)


def test_normalization_by_feature():
  generator = image.ImageDataGenerator(featurewise_std_normalization=True, rescale=0.5)
  generator.fit(IMAGES)
  x = generator.flow(IMAGES)[0]
  np.testing.assert_allclose([x.mean((0, 1, 2)), x.std((0, 1, 2))], [[0] * 3, [1] * 3], atol=1e-5)
  generator = image.ImageDataGenerator(zca_whitening=True)
  generator.fit(IMAGES[:, :1, :1])
  x = generator.flow(IMAGES[:, :1, :1])[0].reshape(6, 3)
  np.testing.assert_allclose(x.T @ x / 6, np.eye(3), atol=1e-4)


def test_bad_arrays():
  with pytest.raises(ValueError, match=r"same length: \[6, 1\]"):
    image.ImageDataGenerator().flow(IMAGES, [0])


def test_a_folder_per_class(tmp_path):
  pytest.importorskip("PIL")
  for number, x in enumerate(IMAGES):
    (folder := tmp_path / "ab"[number // 3]).mkdir(exist_ok=True)
    image.save_img(folder / f"{number}.PNG", x, scale=False)
  generator = image.ImageDataGenerator(validation_split=0.4)
  x, y = generator.flow_from_directory(tmp_path, (4, 5), shuffle=False, subset="validation")[0]
  np.testing.assert_array_equal(x, IMAGES[[0, 3]].astype(np.uint8))
  assert y.tolist() == [[1, 0], [0, 1]]


def test_brightness_follows_the_generators_format():
  pytest.importorskip("PIL")
  change = {"brightness": 0.5}
  last = image.ImageDataGenerator().apply_transform(IMAGES[0], change)
  generator = image.ImageDataGenerator(data_format="channels_first")
  first = generator.apply_transform(IMAGES[0].transpose(2, 0, 1), change)
  np.testing.assert_array_equal(first.transpose(1, 2, 0), last)


def test_a_table_tells_of_the_rows_that_it_drops(tmp_path):
  table = pytest.importorskip("pandas").DataFrame({"filename": ["a.png", "b.png"]})
  (tmp_path / "a.png").touch()
  with pytest.warns(UserWarning, match=r"1 invalid image .*b\.png"):
    batches = image.ImageDataGenerator().flow_from_dataframe(table, tmp_path, class_mode=None)
  assert batches.filenames == ["a.png"]
