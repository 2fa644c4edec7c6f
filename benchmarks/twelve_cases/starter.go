package solution

import "context"

func Fetch(ctx context.Context, url string) (any, error) { return nil, nil }
