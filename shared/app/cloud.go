package app

import (
	"context"
	"errors"
	"fmt"

	"github.com/tome/tome/shared/aliyun"
)

type cloud struct {
	keys          *aliyun.Keys
	table, bucket interface {
		Create(context.Context) (bool, error)
		Check(context.Context) error
	}
}

func openCloud(Settings) (drivers, error) {
	return drivers{}, errors.New("this build has no cloud drivers")
}

// Provision creates the table and the bucket if they are missing, and names
// those that it created, also when the other failed. It may be repeated. A laptop
// needs neither.
func (a *App) Provision(ctx context.Context) (created []string, err error) {
	if a.cloud == nil {
		return nil, nil
	}
	ensure := func(name string, create func(context.Context) (bool, error)) error {
		made, err := create(ctx)
		if err != nil {
			return fmt.Errorf("create %s: %w", name, err)
		} else if made {
			created = append(created, name)
		}
		return nil
	}
	err = errors.Join(
		ensure("table "+a.Settings.Cloud.OTSTable, a.cloud.table.Create),
		ensure("bucket "+a.Settings.Cloud.OSSBucket, a.cloud.bucket.Create),
	)
	return created, err
}

// CheckBucket reports why the bucket cannot keep write-once blobs, if it cannot.
// A laptop's folder always can.
func (a *App) CheckBucket(ctx context.Context) error {
	if a.cloud == nil {
		return nil
	}
	return a.cloud.bucket.Check(ctx)
}
