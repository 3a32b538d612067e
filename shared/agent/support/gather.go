package support

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tome/tome/shared/agent/media"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/platform/helpdesk"
)

const (
	maxEarlier   = 5
	earlierBytes = 4 << 10
)

// gather takes the steps that every run begins with.
func (q *investigation) gather(ctx context.Context) (err error) {
	if err := q.readTicket(ctx); err != nil {
		return err
	}
	d, at := &q.found, q.run.At
	if q.in.UserID != "" {
		d.Person, err = read(ctx, q, toolProfile, nil, func(ctx context.Context) (client.PersonContext, error) {
			return q.Searcher.ContextOf(ctx, at, q.in.UserID, d.Ticket.problem())
		})
		if err = optional(err); err != nil {
			return err
		}
	}
	if q.in.Given == nil {
		if d.Earlier, err = read(ctx, q, toolEarlier, nil, q.earlier); optional(err) != nil {
			return err
		}
	}
	d.Lessons, err = read(ctx, q, toolLessons, nil, func(ctx context.Context) ([]lesson, error) {
		lessons, err := q.lessons(ctx, at, d.Ticket)
		return slices.DeleteFunc(lessons, func(l lesson) bool {
			return slices.ContainsFunc(q.run.Run().Context.Dropped, func(gone client.Dropped) bool { return gone.ID == l.ID })
		}), err
	})
	if err = optional(err); err != nil {
		return err
	}
	return q.search(ctx, d.problem())
}

// readTicket reads the thread and the customer's attachments.
func (q *investigation) readTicket(ctx context.Context) (err error) {
	q.found.Readings = q.in.Attached
	q.found.Ticket, err = read(ctx, q, toolTicket, nil, func(ctx context.Context) (thread, error) {
		if q.in.Given != nil {
			return *q.in.Given, nil
		}
		_, t, err := q.fetch(ctx)
		return threadOf(t), err
	})
	if err != nil || q.found.Ticket.Files == 0 {
		return err
	}
	readings, err := read(ctx, q, toolAttachments, nil, q.attachments)
	q.found.Readings = slices.Concat(q.in.Attached, readings)
	return optional(err)
}

// fetch refuses a ticket that has passed to someone else, since all that the run has
// read about the customer is then about another person.
func (q *investigation) fetch(ctx context.Context) (helpdesk.Desk, helpdesk.Ticket, error) {
	desk, err := q.Desk(q.run.At.Project)
	if err != nil {
		return nil, helpdesk.Ticket{}, err
	}
	t, err := desk.Ticket(ctx, q.in.TicketID)
	if err == nil && t.Requester.ID != q.in.RequesterID {
		err = fmt.Errorf("%w: ticket %s has another requester than when the run began; investigate it again", helpdesk.ErrRefused, t.ID)
	}
	return desk, t, err
}

// attachments reads the customer's latest files, and what may be logos only if there
// is room. It fetches the ticket afresh, since their addresses expire.
func (q *investigation) attachments(ctx context.Context) (readings []reading, err error) {
	desk, t, err := q.fetch(ctx)
	if err != nil {
		return nil, err
	}
	var minor, files []helpdesk.Attachment
	for _, m := range t.Messages {
		for _, f := range m.Attachments {
			switch {
			case !m.FromCustomer || !m.Public:
			case f.Minor:
				minor = append(minor, f)
			default:
				files = append(files, f)
			}
		}
	}
	if len(files) > maxAttachments {
		readings = []reading{{Name: fmt.Sprintf("The rest of the %d files", len(files)), Unread: fmt.Sprintf("only the last %d are", maxAttachments)}}
	}
	files = slices.Concat(minor, files)
	for _, f := range files[max(0, len(files)-maxAttachments):] {
		r := reading{Name: clip(f.Name, maxSubjectBytes)}
		data, err := desk.Download(ctx, f)
		if err == nil {
			r.Text, err = media.Read(ctx, q.Core, q.run.At.Project, f.Name, data)
		}
		if r.Text = clip(r.Text, maxMessageBytes); err != nil {
			r.Unread = clip(err.Error(), maxSubjectBytes)
		}
		readings = append(readings, r)
	}
	return readings, ctx.Err()
}

func (q *investigation) earlier(ctx context.Context) (threads []thread, err error) {
	desk, err := q.Desk(q.run.At.Project)
	if err != nil {
		return nil, err
	}
	tickets, err := desk.Earlier(ctx, helpdesk.Ticket{ID: q.in.TicketID, Requester: helpdesk.Contact{ID: q.in.RequesterID}})
	for _, t := range tickets[:min(len(tickets), maxEarlier)] {
		threads = append(threads, boundedThread(t, earlierBytes))
	}
	return threads, err
}

// problem is what the customer has written and shown.
func (d findings) problem() string {
	text := d.Ticket.problem()
	for _, r := range d.Readings {
		text += "\n" + clip(r.Text, maxMessageBytes/8)
	}
	return strings.TrimSpace(text)
}
