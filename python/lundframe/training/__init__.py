"""`lundframe train`. PyTorch and XGBoost are imported only by the modules that fit with them."""
