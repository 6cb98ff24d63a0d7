"""The block schedule on a Dask cluster. Only `connection` can be imported without Dask."""
