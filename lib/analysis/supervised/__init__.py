"""The pages that predict a class or an amount, and the views that they share."""
