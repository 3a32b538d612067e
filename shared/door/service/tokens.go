package service

import (
	"context"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/platform/access"
)

func (s *service) CreateToken(ctx context.Context, req client.CreateTokenRequest) (client.CreatedToken, error) {
	secret := access.NewSecret(req.Name)
	token, err := s.app.Tokens.Create(ctx, req, secret)
	if err != nil {
		return client.CreatedToken{}, err
	}
	return client.CreatedToken{Token: token, Secret: secret}, nil
}

func (s *service) ListTokens(ctx context.Context, _ client.ListTokensRequest) (client.Tokens, error) {
	tokens, err := s.app.Tokens.List(ctx)
	return client.Tokens{Tokens: tokens}, err
}

func (s *service) RevokeToken(ctx context.Context, req client.RevokeTokenRequest) (client.Token, error) {
	return s.app.Tokens.Revoke(ctx, req.Name)
}

func (s *service) ShowCaller(context.Context, client.CallerRequest) (client.Caller, error) {
	return client.Caller{Name: s.caller.Name, Scopes: s.caller.Scopes, Local: s.caller.Local}, nil
}
